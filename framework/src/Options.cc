#include "Options.h"

namespace pixreco::detail {

void configureAll(Declarer& owner, const Setting& settings, std::vector<std::string> otherKeys) {
  const auto& parameters = declarationsOf(owner).parameters;
  for (const ParameterBase* parameter : parameters) otherKeys.emplace_back(descriptionOf(*parameter).name);
  settings.allowOnly(otherKeys);
  for (ParameterBase* parameter : parameters) configure(*parameter, settings);
}

}  // namespace pixreco::detail
