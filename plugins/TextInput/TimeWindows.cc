#include <fmt/format.h>

#include <queue>
#include <tuple>

#include "EventBuilder.h"

namespace pixreco::input {
namespace {

/// Gives the rows of a series in the order of their times. A row waits until no earlier one can come any more.
class TimeOrder {
 public:
  TimeOrder(FileSeries& series, double disorder) : series_(&series), disorder_(disorder) {}

  /// Null at the end.
  const PixelRow* earliest() {
    while (mayBeOvertaken() && series_->hasRow()) {
      add(series_->row());
      series_->nextInFile();
    }
    return waiting_.empty() ? nullptr : &waiting_.top();
  }

  void pop() { waiting_.pop(); }

 private:
  /// Rows with the same time keep their order. The job's files lie in one array, in the order in which they are read.
  struct IsLater {
    bool operator()(const PixelRow& a, const PixelRow& b) const {
      return std::tie(a.time, a.file, a.line) > std::tie(b.time, b.file, b.line);
    }
  };

  static constexpr std::size_t maxWaiting = 1 << 22;

  bool mayBeOvertaken() const { return waiting_.empty() || latest_->time - waiting_.top().time < disorder_; }

  void add(const PixelRow& row) {
    if (!latest_ || row.time > latest_->time) latest_ = row;
    const long double early = latest_->time - row.time;
    if (early > disorder_) {
      row.file->failAt(
          row.line,
          fmt::format("its time is {:g} before that at {}, and source.timeDisorder allows {:g}. Raise that, unless the "
                      "clock has wrapped around or started again",
                      static_cast<double>(early), latest_->file->placeOf(latest_->line), disorder_));
    }
    if (waiting_.size() == maxWaiting)
      row.file->failAt(row.line, fmt::format("over {} pixels are within source.timeDisorder; lower it", maxWaiting));
    waiting_.push(row);
  }

  FileSeries* series_;
  double disorder_;
  std::optional<PixelRow> latest_;
  std::priority_queue<PixelRow, std::vector<PixelRow>, IsLater> waiting_;
};

class TimeWindows final : public EventBuilder {
 public:
  TimeWindows(std::span<FileSeries> series, double window, double disorder) : window_(window) {
    for (FileSeries& plane : series) planes_.emplace_back(plane, disorder);
  }

  bool readEvent(PixelBlock& block) override {
    std::optional<long double> start;
    for (TimeOrder& plane : planes_) {
      const PixelRow* row = plane.earliest();
      if (row != nullptr && (!start || row->time < *start)) start = row->time;
    }
    if (!start) return false;

    for (TimeOrder& plane : planes_) {
      for (const PixelRow* row = plane.earliest(); isInWindow(row, *start); row = plane.earliest()) {
        block.add(*row);
        plane.pop();
      }
    }
    ++events_;
    block.endEvent(events_, static_cast<double>(*start));
    return true;
  }

 private:
  bool isInWindow(const PixelRow* row, long double start) const {
    return row != nullptr && row->time - start <= window_;
  }

  double window_;
  std::vector<TimeOrder> planes_;
  std::uint64_t events_ = 0;
};

}  // namespace

std::unique_ptr<EventBuilder> timeWindows(std::span<FileSeries> series, double window, double disorder) {
  return std::make_unique<TimeWindows>(series, window, disorder);
}

}  // namespace pixreco::input
