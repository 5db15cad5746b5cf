#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include <pixreco/DataFormats/RawData.h>

namespace pixreco {

std::span<const std::uint8_t> bytesOf(const FedFragments::Row& fragment, View<const FedBytes> bytes) {
  if (std::uint64_t{fragment.offset} + fragment.size > bytes.rows())
    throw std::invalid_argument(fmt::format("the fragment of FED {} lies outside the event's bytes", fragment.fed));
  return bytes.byte().subspan(fragment.offset, fragment.size);
}

void RawEvent::add(std::uint32_t fed, std::span<const std::byte> fragment) {
  if (std::ranges::count(fragments().fed(), fed) > 0) {
    throw std::invalid_argument(fmt::format("FED {} occurs twice in the event", fed));
  }
  const std::uint32_t offset = bytes_.rows();
  const View<FedBytes> all = bytes_.builder().resize(offset + fragment.size());
  std::ranges::copy(fragment, std::as_writable_bytes(all.byte()).begin() + offset);
  fragments_.builder().append({fed, offset, static_cast<std::uint32_t>(fragment.size())});
}

}  // namespace pixreco
