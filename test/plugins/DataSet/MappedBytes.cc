// The class is private to its plugin, so its source is compiled into the test.
#include "../../../plugins/DataSet/MappedBytes.cc"

#include <array>

#include "support/Catch.h"

TEST_CASE("Reading a mapped file that has shrunk fails without killing the job") {
  constexpr std::size_t bytes = 1 << 20;
  const pixreco::test::Folder folder;
  const pixreco::InputFile file(folder.write("file", std::string(bytes, 'x')));
  const pixreco::MappedBytes mapped(file, 0, bytes);
  std::array<std::byte, 4> word{};
  CHECK(mapped.tryRead(bytes - 4, word));
  CHECK(word[3] == std::byte{'x'});
  CHECK(!mapped.tryRead(bytes - 3, word));

  std::filesystem::resize_file(file.path(), 100);
  CHECK(!mapped.tryRead(bytes - 4, word));
  CHECK(!mapped.tryRead(bytes / 2, word));
  CHECK(mapped.tryRead(0, word));
}
