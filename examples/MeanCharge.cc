#include <pixreco/DataFormats/Hits.h>
#include <pixreco/framework/Module.h>

using namespace pixreco;

struct MeanCharge : Analyzer {
  Input<Hits> hits{this, "hits", "Hits to average over"};
  State<std::uint64_t> count{this};
  State<std::uint64_t> electrons{this};

  void analyze(const Event& event) const override {
    event[count] += event[hits].rows();
    for (const std::uint32_t charge : event[hits].charge()) event[electrons] += charge;
  }

  void endJob(Summary& summary) override {
    if (count.merged() == 0) return;
    summary.add("electrons", static_cast<double>(electrons.merged()) / count.merged());
  }
};
PIXRECO_MODULE(MeanCharge, "Gives the mean charge of a hit");
