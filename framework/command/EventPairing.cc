#include "EventPairing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <compare>

#include <pixreco/io/detail/SortedList.h>

namespace pixreco::command {
namespace {

constexpr std::size_t mostEventsNamed = 8;

struct EventKey {
  auto operator<=>(const EventKey&) const = default;

  std::uint32_t run;
  std::uint32_t luminosityBlock;
  std::uint64_t event;
};

struct KeyedIndex {
  auto operator<=>(const KeyedIndex&) const = default;

  EventKey key;
  std::size_t index;
};

/// An event's index in A and in B.
struct Partners {
  static constexpr std::size_t none = SIZE_MAX;

  auto operator<=>(const Partners&) const = default;

  std::size_t inA, inB;
};

/// The events of one output. Those from `next` on have not been dealt with yet.
struct Side {
  std::size_t size() const { return output.eventCount(); }
  bool hasMore() const { return next < size(); }

  EventKey key(std::size_t index) const {
    const EventId id = output.event(index).id;
    return withRuns ? EventKey{id.run, id.luminosityBlock, id.event} : EventKey{0, 0, id.event};
  }

  void leaveNextUnpaired() {
    unpaired.add(output.event(next).id);
    ++next;
  }

  bool restIsSorted() const {
    EventKey previous{};
    for (std::size_t index = next; index < size(); ++index) {
      const EventKey current = key(index);
      if (current < previous) return false;
      previous = current;
    }
    return true;
  }

  /// Whether the rest is what remains of the other's rest when some events are left out, as in a skim.
  bool restIsPartOf(const Side& other) const {
    std::size_t mine = next;
    for (std::size_t theirs = other.next; theirs < other.size() && mine < size(); ++theirs) {
      if (key(mine) == other.key(theirs)) ++mine;
    }
    return mine == size();
  }

  detail::SortedList<KeyedIndex> sortedRest() const {
    detail::SortedList<KeyedIndex> sorted;
    for (std::size_t index = next; index < size(); ++index) sorted.add({key(index), index});
    sorted.sort();
    return sorted;
  }

  detail::StoredOutput& output;
  bool withRuns;
  std::size_t next = 0;
  EventList unpaired = {};
};

class EventPairing {
 public:
  EventPairing(detail::StoredOutput& a, detail::StoredOutput& b, const PairVisitor& visit)
      : a_{a, bothDescribed(a, b)}, b_{b, bothDescribed(a, b)}, visit_(visit) {}

  std::vector<std::string> run() {
    while (a_.hasMore() && b_.hasMore() && nextAreEqual()) pairNext();
    if (a_.restIsSorted() && b_.restIsSorted()) {
      pairInStep([&]() -> Side& { return a_.key(a_.next) < b_.key(b_.next) ? a_ : b_; });
    } else if (a_.restIsPartOf(b_)) {
      pairInStep([&]() -> Side& { return b_; });
    } else if (b_.restIsPartOf(a_)) {
      pairInStep([&]() -> Side& { return a_; });
    } else {
      pairBySorting();
    }

    std::vector<std::string> differences;
    for (const Side* side : {&a_, &b_}) {
      if (side->unpaired.empty()) continue;
      differences.push_back(fmt::format("only {} has {}", side->output.path().string(), side->unpaired.text()));
    }
    if (orderDiffers_) differences.emplace_back("the events are in another order");
    return differences;
  }

 private:
  bool nextAreEqual() const { return a_.key(a_.next) == b_.key(b_.next); }

  void pairNext() {
    visit_(a_.output.event(a_.next).id, a_.next, b_.next);
    ++a_.next;
    ++b_.next;
  }

  /// Walks along both sides. Where their events differ, `sideWithExtra` says whose has no partner.
  void pairInStep(const std::function<Side&()>& sideWithExtra) {
    while (a_.hasMore() && b_.hasMore()) {
      if (nextAreEqual()) {
        pairNext();
      } else {
        sideWithExtra().leaveNextUnpaired();
      }
    }
    while (a_.hasMore()) a_.leaveNextUnpaired();
    while (b_.hasMore()) b_.leaveNextUnpaired();
  }

  /// They come in the order of A. Those that only B has are last, in its order.
  detail::SortedList<Partners> findPartners() const {
    detail::SortedList<KeyedIndex> a = a_.sortedRest();
    detail::SortedList<KeyedIndex> b = b_.sortedRest();
    detail::SortedList<Partners> all;
    std::size_t nextA = 0;
    std::size_t nextB = 0;
    while (nextA < a.size() || nextB < b.size()) {
      // The lowest remaining key is in one of the lists, or in both.
      const bool isInA = nextA < a.size() && (nextB == b.size() || a[nextA].key <= b[nextB].key);
      const bool isInB = nextB < b.size() && (nextA == a.size() || b[nextB].key <= a[nextA].key);
      all.add({isInA ? a[nextA].index : Partners::none, isInB ? b[nextB].index : Partners::none});
      if (isInA) ++nextA;
      if (isInB) ++nextB;
    }
    all.sort();
    return all;
  }

  void pairBySorting() {
    detail::SortedList<Partners> all = findPartners();
    std::size_t lastInB = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Partners partners = all[i];
      if (partners.inB == Partners::none) {
        a_.unpaired.add(a_.output.event(partners.inA).id);
      } else if (partners.inA == Partners::none) {
        b_.unpaired.add(b_.output.event(partners.inB).id);
      } else {
        if (partners.inB < lastInB) orderDiffers_ = true;
        lastInB = partners.inB;
        visit_(a_.output.event(partners.inA).id, partners.inA, partners.inB);
      }
    }
  }

  Side a_;
  Side b_;
  const PairVisitor& visit_;
  bool orderDiffers_ = false;
};

}  // namespace

void EventList::add(const EventId& id) {
  ++count_;
  if (count_ > mostEventsNamed) return;
  first_.push_back(id.run == 1 ? fmt::to_string(id.event) : fmt::format("{}:{}", id.run, id.event));
}

std::string EventList::text() const {
  return fmt::format("{} event{} ({}{})", count_, count_ == 1 ? "" : "s", fmt::join(first_, ", "),
                     count_ > mostEventsNamed ? ", ..." : "");
}

bool bothDescribed(const detail::StoredOutput& a, const detail::StoredOutput& b) {
  return !a.metadata().provenance.empty() && !b.metadata().provenance.empty();
}

std::vector<std::string> pairEvents(detail::StoredOutput& a, detail::StoredOutput& b, const PairVisitor& visit) {
  return EventPairing(a, b, visit).run();
}

}  // namespace pixreco::command
