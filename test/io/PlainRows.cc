#include <random>

#include <pixreco/io/detail/PlainRows.h>

#include "support/Catch.h"

using namespace pixreco::test;

namespace {

/// A few rows of the columns a, note and b. Most fields are plain, and the others are odd in every way.
std::string randomTable(std::mt19937& random) {
  const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
  const std::vector<std::string> plain = {"0", "17", "007", "2.50", "3.", "0.1", "9999999999999999999", " 4"};
  const std::vector<std::string> odd = {"",
                                        "x",
                                        "#",
                                        "\"",
                                        "\"5\"",
                                        "-1",
                                        "1e3",
                                        ".5",
                                        "1 2",
                                        "1\t2",
                                        "6 ",
                                        "\r",
                                        "\n",
                                        "1,5",
                                        ";",
                                        "1.2.3",
                                        "18446744073709551616"};
  const auto field = [&] { return pick(random() % 8 == 0 ? odd : plain); };
  const std::string separator = pick({",", ";", "\t", " "});
  const std::string end = pick({"\n", "\r\n", "\r"});
  std::string text = "note" + separator + "a" + separator + "remark" + separator + "b" + end;
  text += "1" + separator + "1" + separator + "1" + separator + "1" + end;
  for (int row = 0; row < 6; ++row) {
    for (int column = 0; column < 3; ++column) text += field() + separator;
    text += field() + end;
  }
  return text;
}

struct Reading {
  bool operator==(const Reading&) const = default;

  std::vector<std::tuple<std::size_t, long double, long double>> rows;  // line, a and b
  std::string error;
};

Reading readAll(const std::string& path, bool takesShortCut, std::size_t& shortCuts) {
  Reading reading;
  try {
    pixreco::TextTable table(path, {"a", "b"});
    const pixreco::TextTable::Column a = table.column("a");
    const pixreco::TextTable::Column b = table.column("b");
    pixreco::detail::PlainRows plain(table, {*a.field, *b.field});
    while (true) {
      if (takesShortCut && plain.peek()) {
        reading.rows.emplace_back(plain.line(), plain[*a.field].value(), plain[*b.field].value());
        plain.pass();
        ++shortCuts;
      } else if (table.next()) {
        reading.rows.emplace_back(table.line(), table.preciseReal(a), table.preciseReal(b));
      } else {
        break;
      }
    }
  } catch (const std::runtime_error& error) {
    reading.error = error.what();
  }
  return reading;
}

}  // namespace

TEST_CASE("The short cut for plain rows gives the values, lines and errors of the long way") {
  const Folder folder;
  std::mt19937 random(1);
  std::size_t shortCuts = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const std::string text = randomTable(random);
    const std::string path = folder.write("a.csv", text);
    INFO(text);
    REQUIRE(readAll(path, true, shortCuts) == readAll(path, false, shortCuts));
  }
  CHECK(shortCuts > 1000);
}
