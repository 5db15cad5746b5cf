#include <fmt/format.h>

#include "EventBuilder.h"

namespace pixreco::input {
namespace {

class JoinedByNumber final : public EventBuilder {
 public:
  explicit JoinedByNumber(std::span<FileSeries> planes) : planes_(planes) {}

  bool readEvent(PixelBlock& block) override {
    std::optional<std::uint64_t> lowest;
    for (FileSeries& plane : planes_) {
      if (plane.hasRow() && (!lowest || plane.event() < *lowest)) lowest = plane.event();
    }
    if (!lowest) return false;
    for (FileSeries& plane : planes_) takeRows(plane, *lowest, block);
    block.endEvent(*lowest);
    return true;
  }

 private:
  static void takeRows(FileSeries& plane, std::uint64_t event, PixelBlock& block) {
    while (plane.hasRow() && plane.event() == event) {
      block.add(plane.row());
      plane.nextInFile();
    }
    if (!plane.hasRow() || plane.event() > event) return;
    const PixelRow& row = plane.row();
    row.file->failAt(row.line, fmt::format("event {} comes after event {}; planes can be joined only if their event "
                                           "numbers rise",
                                           plane.event(), event));
  }

  std::span<FileSeries> planes_;
};

}  // namespace

std::unique_ptr<EventBuilder> joinedByNumber(std::span<FileSeries> series) {
  return std::make_unique<JoinedByNumber>(series);
}

}  // namespace pixreco::input
