#include <pixreco/framework/Module.h>

namespace pixreco {

struct RowCounter : Analyzer {
  Input<AnyTable> table{this, "table", "The table to count"};
  State<std::uint64_t> events{this};
  State<std::uint64_t> rows{this};

  bool needsCores() const override { return false; }

  void analyze(const Event& event) const override {
    ++event[events];
    event[rows] += event[table].rows();
  }

  void endJob(Summary& summary) override {
    const auto total = static_cast<double>(rows.merged());
    summary.add("rows", total);
    if (events.merged() > 0) summary.add("rows an event", total / static_cast<double>(events.merged()));
  }
};
PIXRECO_MODULE(RowCounter, "Brings a table to the host and counts its rows");

}  // namespace pixreco
