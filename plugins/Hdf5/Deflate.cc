#include "Deflate.h"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <memory>
#include <stdexcept>

namespace pixreco::hdf5 {
namespace {

std::size_t deflateWithIsal(std::span<std::uint8_t> input, std::span<std::uint8_t> output) {
  struct Workspace {
    isal_zstream stream;
    std::uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
  };
  thread_local const auto workspace = std::make_unique<Workspace>();

  isal_zstream& stream = workspace->stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = workspace->tables;
  stream.level_buf_size = sizeof workspace->tables;
  stream.gzip_flag = IGZIP_ZLIB;
  stream.next_in = input.data();
  stream.avail_in = static_cast<std::uint32_t>(input.size());
  stream.next_out = output.data();
  stream.avail_out = static_cast<std::uint32_t>(output.size());
  if (isal_deflate_stateless(&stream) != COMP_OK) throw std::runtime_error("ISA-L could not compress a chunk");
  return stream.total_out;
}

std::size_t deflateWithZlib(std::span<const std::uint8_t> input, int level, std::span<std::uint8_t> output) {
  uLongf length = output.size();
  if (compress2(output.data(), &length, input.data(), input.size(), level) != Z_OK)
    throw std::runtime_error("zlib could not compress a chunk");
  return length;
}

}  // namespace

std::size_t deflateChunk(std::span<std::uint8_t> input, int level, std::span<std::uint8_t> output) {
  // ISA-L writes the same format as zlib. It is several times faster, but has only the lowest levels.
  return level == 1 ? deflateWithIsal(input, output) : deflateWithZlib(input, level, output);
}

}  // namespace pixreco::hdf5
