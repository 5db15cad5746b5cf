// Sorts the unpacker's errors by detector, and makes the lists that follow from them. This code serves both back ends.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <pixreco/DataFormats/DetSets.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/algorithm/Atomic.h>
#include <pixreco/DataFormats/algorithm/Loops.h>
#include <pixreco/conditions/Cabling.h>

namespace pixreco::detSets {

/// A set of error types.
class TypeSet {
 public:
  explicit TypeSet(std::span<const std::uint32_t> types) {
    for (const std::uint32_t type : types) bits_ |= std::uint64_t{1} << type;
  }
  PIXRECO_INLINE bool contains(std::uint32_t type) const { return type < 64 && ((bits_ >> type) & 1) != 0; }

 private:
  std::uint64_t bits_ = 0;
};

/// The lowest and the highest number, in their module, of the chips on one link.
struct LinkChips {
  std::uint16_t first = UINT16_MAX;
  std::uint16_t last = 0;

  PIXRECO_INLINE bool isCabled() const { return first <= last; }
};

/// A link's index in the list that listLinkChips makes, or noRow if the detector has no such link.
PIXRECO_INLINE std::uint32_t linkIndex(std::uint32_t fed, std::uint32_t link) {
  if (fed < phase1::firstFed || fed >= phase1::firstFed + phase1::feds) return noRow;
  if (link < 1 || link > phase1::linksPerFed) return noRow;
  return (fed - phase1::firstFed) * phase1::linksPerFed + link - 1;
}

inline std::vector<LinkChips> listLinkChips(const Cabling& cabling) {
  std::vector<LinkChips> links(std::size_t{phase1::feds} * phase1::linksPerFed);
  for (const Cabling::Chip& chip : cabling.chips()) {
    LinkChips& link = links[linkIndex(chip.fed, chip.link)];
    link.first = std::min<std::uint16_t>(link.first, chip.number);
    link.last = std::max<std::uint16_t>(link.last, chip.number);
  }
  return links;
}

constexpr const char* cablingIsMissing =
    "the event has an error 25, whose chips only the cabling map can name, but nothing under 'conditions' provides "
    "Cabling";

// Each of the next two types makes a list from an event's sorted errors. has(errors, i) says whether error i gives a
// row, and rowOf(error) gives that row.

/// The detectors that have an error of a chosen type.
struct DetectorList {
  PIXRECO_INLINE bool has(View<const DetErrors> errors, std::uint32_t i) const {
    const std::uint32_t rawId = errors.rawId(i);
    if (rawId == noDetector || !types.contains(errors.type(i))) return false;
    // Only a detector's first such error gives a row.
    for (std::uint32_t after = i; after > 0 && errors.rawId(after - 1) == rawId; --after) {
      if (types.contains(errors.type(after - 1))) return false;
    }
    return true;
  }
  PIXRECO_INLINE DetIds::Row rowOf(const DetErrors::Row& error) const { return {error.rawId}; }

  TypeSet types;
};

/// The links that an error 25 reports as masked.
struct ChannelList {
  PIXRECO_INLINE static bool isMaskedChannel(const DetErrors::Row& error) {
    return error.type == static_cast<std::uint32_t>(FedErrorType::MaskedChannel) && error.rawId != noDetector;
  }
  PIXRECO_INLINE static std::uint16_t linkOf(const DetErrors::Row& error) {
    constexpr int linkShift = 26;
    return static_cast<std::uint16_t>(error.word >> linkShift);
  }
  PIXRECO_INLINE LinkChips chipsOf(const DetErrors::Row& error) const {
    const std::uint32_t index = linkIndex(error.fed, linkOf(error));
    return links != nullptr && index != noRow ? links[index] : LinkChips{};
  }

  PIXRECO_INLINE bool has(View<const DetErrors> errors, std::uint32_t i) const {
    return isMaskedChannel(errors[i]) && chipsOf(errors[i]).isCabled();
  }
  PIXRECO_INLINE DisabledChannels::Row rowOf(const DetErrors::Row& error) const {
    const LinkChips chips = chipsOf(error);
    return {error.rawId, error.fed, linkOf(error), chips.first, chips.last};
  }

  const LinkChips* links;  ///< It is null if the job has no cabling.
};

/// `sorted` must be laid out like `errors`. The errors of one detector keep their order.
template <class Workspace>
void sortErrors(Workspace& work, BatchRows<const FedErrors> errors, BatchRows<DetErrors> sorted) {
  const std::span<std::uint32_t> allOrder = work.template array<std::uint32_t>(errors.capacity());
  const std::span<std::uint32_t> allSpare = work.template array<std::uint32_t>(errors.capacity());
  forEachEvent(work, [=] PIXRECO_HOST_DEVICE(Team team, std::uint32_t event) {
    const View<const FedErrors> input = errors[event];
    const std::span<std::uint32_t> order = errors.partOf(allOrder, event);
    team.forEach(input.rows(), [&](std::uint32_t i) { order[i] = i; });
    team.sort(order, errors.partOf(allSpare, event),
              [&](std::uint32_t a, std::uint32_t b) { return input.rawId(a) < input.rawId(b); });
    team.forEach(input.rows(), [&](std::uint32_t i) {
      const FedErrors::Row error = input[order[i]];
      sorted[event].set(i, {.rawId = error.rawId, .fed = error.fed, .type = error.type, .word = error.word});
    });
  });
}

/// Counts a list's rows in each event, lays the output out, and fills it.
template <class Workspace, class List, class Target>
void makeList(Workspace& work, BatchRows<DetErrors> sorted, List list, Target target) {
  const std::span<std::uint32_t> rowsOfEvent = work.zeros(work.events());
  forEachRow(work, sorted, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const std::uint32_t event = sorted.eventOf(row);
    if (list.has(sorted[event], row - sorted.begin(event))) atomic::add(rowsOfEvent[event], 1);
  });
  const auto output = layOut(work, target, rowsOfEvent);
  forEachEvent(work, [=] PIXRECO_HOST_DEVICE(Team team, std::uint32_t event) {
    const View<const DetErrors> errors = sorted[event];
    team.countAndFill(
        errors.rows(), [&](std::uint32_t i) { return list.has(errors, i) ? 1U : 0U; },
        [&](std::uint32_t i, std::uint32_t row) {
          if (list.has(errors, i)) output[event].set(row, list.rowOf(errors[i]));
        });
  });
}

}  // namespace pixreco::detSets
