#include <fmt/format.h>

#include <pixreco/conditions/DetectorIds.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco {

DetectorIds::DetectorIds(std::vector<std::uint64_t> ids) : ids_(std::move(ids)) {
  for (std::uint32_t module = 0; module < ids_.size(); ++module) {
    const auto [known, isNew] = modules_.try_emplace(ids_[module], module);
    if (isNew) continue;
    throw Geometry::InvalidModule(
        module, fmt::format("its detector id, {}, is also that of module {}", ids_[module], known->second));
  }
}

std::optional<std::uint32_t> DetectorIds::moduleOf(std::uint64_t id) const {
  const auto found = modules_.find(id);
  if (found == modules_.end()) return std::nullopt;
  return found->second;
}

}  // namespace pixreco
