#include <fmt/format.h>

#include <map>

#include <pixreco/framework/Module.h>

namespace pixreco {

class SameEveryPass : public Writer {
 public:
  Input<std::uint64_t> checksum{this, "checksum", "A number for each event"};

  void write(const Event& event) override {
    const auto [first, added] = firstSeen_.try_emplace({event.id().run, event.id().event}, event[checksum]);
    if (first->second != event[checksum])
      throw std::runtime_error(fmt::format("it is {:016x} now, but was {:016x}", event[checksum], first->second));
    repeats_ += added ? 0 : 1;
  }

  void endJob(Summary& summary) override {
    std::uint64_t sum = 0;
    for (const auto& [id, value] : firstSeen_) sum += value;
    summary.add("events that came again", static_cast<double>(repeats_));
    summary.add("checksum of one pass", fmt::format("{:016x}", sum));
  }

 private:
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::uint64_t> firstSeen_;
  std::uint64_t repeats_ = 0;
};
PIXRECO_MODULE(SameEveryPass, "Fails the job if an event of a cycled input ever gets another checksum");

}  // namespace pixreco
