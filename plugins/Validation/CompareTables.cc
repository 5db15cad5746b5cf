#include <fmt/format.h>

#include <pixreco/framework/Module.h>

namespace pixreco {

struct CompareTables : Analyzer {
  Input<AnyTable> a{this, "a", "A table"};
  Input<AnyTable> b{this, "b", "The table that must equal it"};
  State<std::uint64_t> rows{this};

  void analyze(const Event& event) const override {
    const AnyTable first = event[a], second = event[b];
    const TableInfo& info = first.info();
    if (!isSameTable(info, second.info()))
      throw std::runtime_error(fmt::format("a is {}, but b is {}", info.name, second.info().name));
    if (first.rows() != second.rows())
      throw std::runtime_error(fmt::format("a has {} rows, but b has {}", first.rows(), second.rows()));
    for (std::size_t column = 0; column < info.columns.size(); ++column) {
      if (first.rows() == 0 ||
          std::memcmp(first.bytes(column).data(), second.bytes(column).data(), first.bytes(column).size()) == 0)
        continue;
      const auto at =
          std::ranges::mismatch(first.bytes(column), second.bytes(column)).in1 - first.bytes(column).begin();
      const std::size_t row = at / info.columns[column].width;
      const auto text = [&](auto values) { return fmt::format("{}", +values[row]); };
      throw std::runtime_error(fmt::format("{} of row {} is {} in a, but {} in b", info.columns[column].name, row,
                                           first.visit(column, text), second.visit(column, text)));
    }
    event[rows] += first.rows();
  }

  void endJob(Summary& summary) override { summary.add("equal rows", static_cast<double>(rows.merged())); }
};
PIXRECO_MODULE(CompareTables, "Fails the job unless two tables are equal to the bit");

}  // namespace pixreco
