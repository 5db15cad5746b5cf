#include "RepeatFinder.h"

namespace pixreco::input {

std::optional<RepeatFinder::Place> RepeatFinder::add(std::uint64_t number) {
  const bool rises = events_ == 0 || number > latest_;
  if (!rises && !seen_) {
    seen_.emplace();
    forEachEarlierEvent([&](std::uint64_t earlier, Place) { seen_->insert(earlier); });
  }

  std::optional<Place> firstPlace;
  if (seen_ && !seen_->insert(number)) {
    forEachEarlierEvent([&](std::uint64_t earlier, Place place) {
      if (earlier == number && !firstPlace) firstPlace = place;
    });
  }
  latest_ = number;
  ++events_;
  return firstPlace;
}

void RepeatFinder::forEachEarlierEvent(const Visit& visit) const {
  std::uint64_t visited = 0;
  for (const PixelFile* file : files_) {
    PixelFile copy = *file;  // Opening writes to it, while other threads may be reading the original.
    const std::unique_ptr<PixelTable> table = PixelTable::open(copy, *format_);
    std::optional<std::uint64_t> current;
    while (visited < events_ && table->next()) {
      const PixelRow& row = table->row();
      if (row.event == current) continue;
      current = row.event;
      visit(row.event, {file, row.line});
      ++visited;
    }
  }
}

}  // namespace pixreco::input
