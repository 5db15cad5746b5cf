// Conditions that every output holds in its provenance, such as the geometry. The framework knows them only as lines
// of text, which a plugin makes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <typeindex>
#include <vector>

namespace pixreco::detail {

/// The conditions that a job has loaded for one run.
struct ConditionsOfRun {
  /// Gives null if the job has none of this type.
  template <class T>
  const T* find() const {
    const auto found = byType.find(typeid(T));
    return found != byType.end() ? static_cast<const T*>(found->second) : nullptr;
  }

  std::map<std::type_index, const void*> byType;
};

using DescribeCondition = std::vector<std::string> (*)(const ConditionsOfRun& conditions);

/// Makes the outputs of every job that uses a condition of this type hold what `describe` gives for it. Call it while
/// the plugin is loaded. It returns true, so that it can initialise a static variable.
bool storeConditionInOutputs(const char* name, const std::type_info& type, DescribeCondition describe) noexcept;

struct StoredCondition {
  std::string name;
  std::uint32_t firstRun;
  std::uint32_t lastRun;
  std::vector<std::string> lines;
};

/// Those of an output, from its OutputMetadata::provenance. Throws std::runtime_error if they are damaged.
std::vector<StoredCondition> storedConditionsOf(const std::string& provenance);

}  // namespace pixreco::detail
