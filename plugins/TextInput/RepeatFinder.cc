#include "RepeatFinder.h"

#include "DigiTable.h"

namespace pixreco {

std::optional<RepeatFinder::Place> RepeatFinder::add(std::uint64_t number) {
  const bool rises = events_ == 0 || number > latest_;
  if (!rises && !seen_) {
    seen_.emplace();
    forEachEarlierEvent(
        [&](std::uint64_t earlier, const std::filesystem::path&, std::size_t) { seen_->insert(earlier); });
  }

  std::optional<Place> firstPlace;
  if (seen_ && !seen_->insert(number)) {
    forEachEarlierEvent([&](std::uint64_t earlier, const std::filesystem::path& file, std::size_t line) {
      if (earlier == number && !firstPlace) firstPlace = Place{file, line};
    });
  }
  latest_ = number;
  ++events_;
  return firstPlace;
}

void RepeatFinder::forEachEarlierEvent(const Visit& visit) const {
  std::uint64_t visited = 0;
  for (const std::filesystem::path& file : files_) {
    DigiTable table(file);
    for (; visited < events_ && !table.atEnd(); ++visited) {
      const DigiTable::EventRows event = *table.findEvent();
      visit(event.number, file, event.begin.line);
    }
  }
}

}  // namespace pixreco
