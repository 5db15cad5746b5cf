#pragma once

#include <optional>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

/// The parameter `position` of RecHits. The centre of gravity needs the clusters' digis, so choosing it adds an input
/// for them. That input does not exist otherwise, because the clusters may come from a module that has no digis.
class PositionParameter final : public detail::ParameterBase {
 public:
  explicit PositionParameter(Module* owner)
      : ParameterBase(owner, {.name = "position",
                              .help = "How a cluster's position is found. The centre of gravity also reads the digis "
                                      "of the module that `clusters` names",
                              .kind = "text",
                              .defaultText = generic,
                              .allowed = oneOf({generic, centreOfGravity})}),
        owner_(owner) {}

  bool isCentreOfGravity() const { return digis_.has_value(); }
  const Input<Digis>& digis() const { return *digis_; }

 private:
  static constexpr const char* generic = "generic";
  static constexpr const char* centreOfGravity = "centreOfGravity";

  void read(const Setting& setting) override {
    if (setting.as<std::string>() == centreOfGravity) digis_.emplace(owner_, "clusters", "The digis of the clusters");
  }

  std::string resolvedValue() const override {
    return detail::quotedText(isCentreOfGravity() ? centreOfGravity : generic);
  }

  Module* owner_;
  std::optional<Input<Digis>> digis_;
};

}  // namespace pixreco
