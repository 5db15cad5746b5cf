#include <pixreco/io/TextTable.h>

#include "support/Catch.h"

using pixreco::TextTable;
using namespace pixreco::test;

namespace {

const std::vector<std::string> maskColumns = {"module", "row", "col"};

/// The rows of a mask, each as "module.row.col@line ", or else the error.
std::string maskRows(const std::string& text) {
  const Folder folder;
  std::string rows;
  try {
    TextTable table(folder.write("mask.csv", text), maskColumns);
    while (table.next()) {
      for (const std::string& name : maskColumns)
        rows += std::to_string(table.whole(table.column(name), 99)) + (name == "col" ? "@" : ".");
      rows += std::to_string(table.line()) + " ";
    }
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return rows;
}

}  // namespace

TEST_CASE("A quotation mark opens a field only at its start") {
  const std::string top = "module,row,col,note\n";
  CHECK(maskRows(top + "0,1,2,from 6\" wafer\n3,4,5,from 6\" wafer\n") == "0.1.2@2 3.4.5@3 ");
  CHECK(maskRows(top + "0,1,2,\"6\" wafer\n3,4,5,\"a \"\"b\"\", c\"\n") == "0.1.2@2 3.4.5@3 ");
  CHECK(maskRows(top + "0,1,2,\"seen in run 5,\r\n\n\"\"hot\"\"\"\n3,4,5,\n") == "0.1.2@2 3.4.5@5 ");
  CHECK_CONTAINS(maskRows(top + "0,1,2,\"hot\n3,4,5,\"warm\n"), "mask.csv:2: a quotation mark is closed only in the");
  CHECK_CONTAINS(maskRows(top + "0,1,2,\"\n3,4,5,\"\n"), "mask.csv:2: a quotation mark is closed only on line 3");
  CHECK_CONTAINS(maskRows(top + "0,1,2,\"hot\n3,4,5,\n"), "mask.csv:2: a quotation mark is never closed");
  CHECK_CONTAINS(maskRows(top + "0,1,\"2\"3,\n"), "col is '\"2\"3', which is not a number");
}

TEST_CASE("Comments are passed over wherever they stand") {
  CHECK(maskRows("module,row,col\n0,1,2\n# a,\"note\n#9,9,9\n  # more\n3,4,5") == "0.1.2@2 3.4.5@6 ");
  CHECK(maskRows("# columns: module row col\ncol,row,module\n2,1,0\n") == "0.1.2@3 ");
  CHECK(maskRows("By module row col\nmodule;row;col\n0;1;2\n") == "0.1.2@3 ");
  CHECK(maskRows("# module row col\n# module row col count from 0\n0 1 2\n") == "0.1.2@3 ");
  CHECK(maskRows("module,row,col\n0,1,2\nmodule,row,col\n3,4,5\n") == "0.1.2@2 3.4.5@4 ");
}

TEST_CASE("A value that begins like a comment is not lost") {
  CHECK(maskRows("note,module,row,col\n#5 wafer,0,1,2\n# a, b, c, d\n") == "0.1.2@2 ");
  CHECK_CONTAINS(maskRows("module,row,col\n#N/A,1,2\n"), "mask.csv:2: module is '#N/A'");
}

TEST_CASE("A row may leave out only fields that are not read") {
  CHECK(maskRows("module,row,col,note\n0,1,2\n3,4,5,hot\n") == "0.1.2@2 3.4.5@3 ");
  CHECK_CONTAINS(maskRows("module,row,note,col\n0,1,2\n"), "the line has 3 fields, but the header has 4");

  const Folder folder;
  TextTable table(folder.write("a.csv", "a,b\n1\n"), {"a"});
  CHECK(table.next());
  CHECK_FAILS(table.has(table.column("b")), "a.csv:2: the line has 1 fields, but the header has 2");
}

TEST_CASE("A table's values are read in their ordinary spellings") {
  const Folder folder;
  TextTable table(folder.write("a.csv", "a,tiny,flag,low,extra,more\n-8.0,1e-50,True,-129,,\n"), {"a"});
  REQUIRE(table.next());
  CHECK(table.signedWhole(table.column("a"), -128, 127) == -8);
  CHECK(table.real(table.column("tiny")) == 0);
  CHECK(table.boolean(table.column("flag")));
  CHECK_FAILS(table.signedWhole(table.column("low"), -128, 127), "low is '-129', which is below -128");
  CHECK_CONTAINS(table.ignoredColumnsNote().value_or(""), "a.csv:1: ignoring the columns 'extra', 'more'");

  const std::string typesetMinus = "\xE2\x88\x92";
  TextTable german(folder.write("b.csv", "a;b\n" + typesetMinus + "1,25;1.200\n"), {"a", "b"});
  REQUIRE(german.next());
  CHECK(german.real(german.column("a")) == -1.25F);
  CHECK_FAILS(german.whole(german.column("b"), 9999), "if the mark parts thousands, leave it out");
}

TEST_CASE("A column whose name has a unit is refused") {
  const Folder folder;
  for (const std::string name : {"z_cm", "z_mm", "Z mm", "zCm", "z_in_um", "z_\xC2\xB5m", "z [cm]"}) {
    const TextTable table(folder.write("a.csv", "a," + name + "\n"), {"a"});
    CHECK_FAILS(table.column("z"), "the column '" + name + "' looks like z");
  }
  CHECK(!TextTable(folder.write("a.csv", "a,zone\n"), {"a"}).column("z").field);
  CHECK_CONTAINS(maskRows("module,row,col_\n"), "if 'col_' is col, name it exactly so");
}

TEST_CASE("Rows are found again by their position with any line end") {
  const Folder folder;
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    // The rows fill several buffers, and vary in length so that line ends fall on the buffers' edges.
    constexpr std::uint64_t groups = 1500;
    std::string text = "note,group" + end;
    for (std::uint64_t row = 0; row < 3 * groups; ++row)
      text += std::string(row % 7, 'x') + "," + std::to_string(row / 3) + end;
    TextTable table(folder.write("a.csv", text), {"group"});
    const TextTable::Column group = table.column("group");

    std::vector<TextTable::Position> starts;
    while (table.next()) starts.push_back(table.position());
    REQUIRE(starts.size() == 3 * groups);
    CHECK(starts.back().line == 3 * groups + 1);

    table.seek(starts[3 * 700]);
    CHECK(table.next());
    CHECK(table.whole(group, groups) == 700);
  }
}

TEST_CASE("A table that shrinks while it is read is an error") {
  const Folder folder;
  std::string text = "a\n";
  for (int row = 0; row < 10'000; ++row) text += "1\n";
  TextTable table(folder.write("a.csv", text), {"a"});
  CHECK(table.next());
  fs::resize_file(folder / "a.csv", 10'000);
  const auto readAll = [&] {
    while (table.next()) continue;
  };
  CHECK_FAILS(readAll(), "cannot read: the file has shrunk");
}

TEST_CASE("An endless line is refused") {
  CHECK_CONTAINS(maskRows("module,row,col\n" + std::string(3 << 20, '1')), "mask.csv:2: the line is longer than");
}
