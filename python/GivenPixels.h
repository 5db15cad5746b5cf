#pragma once

#include <span>
#include <vector>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/framework/detail/BatchedByBytes.h>
#include <pixreco/framework/detail/GivenSource.h>

namespace pixreco::python {

/// The source of pixreco.cluster.
class GivenPixels : public detail::GivenSource, public detail::BatchedByBytes {
 public:
  /// Event i has the number numbers[i], and the pixels from offsets[i] to offsets[i + 1]. The caller has checked them.
  GivenPixels(HostTable<Pixels> pixels, std::span<const std::uint64_t> numbers, std::span<const std::int64_t> offsets)
      : pixels_(std::move(pixels)), offsets_(offsets.begin(), offsets.end()) {
    const auto lend = [this](Event& event, const Output<Pixels>& output) {
      event.borrow(output, pixelsOf(event.position()));
    };
    for (const std::uint64_t number : numbers) {
      beginEvent({.event = number});
      add<Pixels>("pixels", lend);
    }
  }

  std::optional<SourceEvent> next() override {
    std::optional<SourceEvent> event = GivenSource::next();
    if (!event) return event;
    event->bytes = pixelsOf(next_).rows() * sizeof(Pixels::Row);
    ++next_;
    return event;
  }

 private:
  View<const Pixels> pixelsOf(std::size_t event) const {
    return pixels_.view().slice(offsets_[event], offsets_[event + 1] - offsets_[event]);
  }

  HostTable<Pixels> pixels_;
  std::vector<std::int64_t> offsets_;
  std::size_t next_ = 0;
};

}  // namespace pixreco::python
