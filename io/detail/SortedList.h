#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <queue>
#include <type_traits>
#include <vector>

#include <pixreco/io/detail/ScratchFile.h>

namespace pixreco::detail {

/// Sorts any number of items by their `<`, in a few megabytes. Add them all, call sort(), and then read them.
///
/// A long list is cut into runs, which are sorted in memory, stored in a temporary file, and merged into a second one.
template <class Item>
class SortedList {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  explicit SortedList(std::size_t runLength = 1 << 17) : runLength_(runLength) {}

  void add(const Item& item) {
    if (page_.items.size() == runLength_) storeRun();
    page_.items.push_back(item);
    ++size_;
  }

  void sort() {
    if (file_) {
      storeRun();
      page_ = {};
      mergeRuns();
    } else {
      std::ranges::sort(page_.items, std::less());
    }
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// It is fastest when the items are taken in order.
  Item operator[](std::size_t index) { return read(index, page_); }

 private:
  static constexpr std::size_t pageLength = 256;

  /// The items from `first` on that are in memory.
  struct Page {
    std::size_t first = 0;
    std::vector<Item> items;
  };

  Item read(std::size_t index, Page& page) const {
    if (index < page.first || index >= page.first + page.items.size()) {
      page.first = index - index % pageLength;
      page.items.resize(std::min(pageLength, size_ - page.first));
      file_->readInto(page.first * sizeof(Item), std::as_writable_bytes(std::span(page.items)));
    }
    return page.items[index - page.first];
  }

  static void moveToFile(std::vector<Item>& items, ScratchFile& file) {
    file.append(std::as_bytes(std::span(items)));
    items.clear();
  }

  void storeRun() {
    if (!file_) file_.emplace();
    std::ranges::sort(page_.items, std::less());
    moveToFile(page_.items, *file_);
  }

  void mergeRuns() {
    // Each run has its lowest remaining item in the queue.
    struct Head {
      bool operator>(const Head& other) const { return other.item < item; }

      Item item;
      std::size_t index;
    };
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
    std::vector<Page> pageOfRun((size_ + runLength_ - 1) / runLength_);
    const auto enqueue = [&](std::size_t index) { heads.push({read(index, pageOfRun[index / runLength_]), index}); };
    for (std::size_t first = 0; first < size_; first += runLength_) enqueue(first);

    ScratchFile merged;
    std::vector<Item> pending;
    while (!heads.empty()) {
      pending.push_back(heads.top().item);
      const std::size_t next = heads.top().index + 1;
      heads.pop();
      const bool runGoesOn = next < size_ && next % runLength_ != 0;
      if (runGoesOn) enqueue(next);
      if (pending.size() == pageLength) moveToFile(pending, merged);
    }
    moveToFile(pending, merged);
    file_ = std::move(merged);
  }

  std::size_t runLength_;
  std::size_t size_ = 0;
  Page page_;  // Before sort(), this is the latest run.
  std::optional<ScratchFile> file_;
};

}  // namespace pixreco::detail
