#include <fmt/format.h>

#include <map>
#include <tuple>

#include <pixreco/framework/Module.h>

namespace pixreco {

class SameEveryPass : public Writer {
 public:
  Input<std::uint64_t> checksum{this, "checksum", "A number for each event"};

  void write(const Event& event) override {
    const EventId& id = event.id();
    const std::uint64_t now = event[checksum];
    const auto [entry, isNew] = firstSeen_.try_emplace({id.run, id.luminosityBlock, id.event}, now);
    if (isNew) return;
    const std::uint64_t before = entry->second;
    if (now != before) throw std::runtime_error(fmt::format("it is {:016x} now, but was {:016x}", now, before));
    ++repeats_;
  }

  void endJob(Summary& summary) override {
    std::uint64_t sum = 0;
    for (const auto& [id, value] : firstSeen_) sum += value;
    summary.add("events that came again", static_cast<double>(repeats_));
    summary.add("checksum of one pass", fmt::format("{:016x}", sum));
  }

 private:
  using RunBlockEvent = std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>;

  std::map<RunBlockEvent, std::uint64_t> firstSeen_;
  std::uint64_t repeats_ = 0;
};
PIXRECO_MODULE(SameEveryPass, "Fails the job if an event of a cycled input ever gets another checksum");

}  // namespace pixreco
