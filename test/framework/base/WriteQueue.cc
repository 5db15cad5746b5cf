// The queue between the streams and an output, driven by hand.
#include "base/WriteQueue.h"

#include <thread>

#include "support/Catch.h"

namespace pixreco::test::writeQueue {

using detail::WriteQueue;

/// Notes the events that it is given, like a released format that knows only write().
struct NotingWriter : TableWriter {
  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    if (event.position == failsAt) throw std::runtime_error("the disk is full");
    positions.push_back(event.position);
    rows.push_back(tables[0].rows());
  }
  void close(const OutputMetadata& /*metadata*/) override {}

  std::uint64_t failsAt = UINT64_MAX;
  std::vector<std::uint64_t> positions;
  std::vector<std::uint32_t> rows;
};

struct Rig {
  /// Pushes the events from `first` to before `end`. An event has as many rows as its position says.
  void push(std::uint64_t ticket, std::uint64_t first, std::uint64_t end) {
    WriteQueue::Blocks batch;
    for (std::uint64_t position = first; position < end; ++position) {
      detail::HostStorage storage(table.info());
      const AnyTableBuilder rows(storage);
      rows.resize(position);
      const AnyTable tables[] = {rows.view()};
      queue.blockWithRoom(batch).add({{1, 1, position + 1}, position}, tables);
    }
    queue.push(ticket, std::move(batch));
  }

  StoredTable table{"numbers", "Numbers", {{"x", ColumnType::UInt8}}};
  NotingWriter writer;
  detail::Failure failure;
  WriteQueue queue{"the output",
                   {table},
                   [this](const EventBlock& block) { return writer.prepareWrite(block); },
                   failure,
                   /*streams*/ 2};
};

using Positions = std::vector<std::uint64_t>;

TEST_CASE("a block takes several events at once only if the offsets fit them") {
  Rig rig;
  detail::HostStorage storage(rig.table.info());
  const AnyTableBuilder rows(storage);
  rows.resize(5);
  WriteQueue::Blocks batch;
  EventBlock& block = rig.queue.blockWithRoom(batch);
  const auto addTwoEvents = [&](const std::vector<std::uint32_t>& offsets) {
    const StoredEvent events[] = {{{1, 1, 1}, 0}, {{1, 1, 2}, 1}};
    const EventBlock::JoinedTable tables[] = {{rows.view(), offsets}};
    block.add(events, tables);
  };

  addTwoEvents({0, 2, 5});
  CHECK_FAILS(addTwoEvents({0, 5}), "offsets do not fit");
  CHECK_FAILS(addTwoEvents({1, 2, 5}), "offsets do not fit");
  CHECK_FAILS(addTwoEvents({0, 2, 4}), "offsets do not fit");
  addTwoEvents({0, 0, 5});
  CHECK(std::ranges::equal(block.offsets(0), std::vector<std::uint32_t>{0, 2, 5, 5, 10}));
}

TEST_CASE("batches are written in the order of their tickets") {
  Rig rig;
  rig.push(2, 3, 5);
  rig.push(1, 0, 0);
  CHECK(rig.queue.work());
  CHECK(rig.writer.positions.empty());
  rig.push(0, 0, 3);
  CHECK(rig.queue.work());
  CHECK(rig.writer.positions == Positions{0, 1, 2, 3, 4});
  CHECK(rig.writer.rows == std::vector<std::uint32_t>{0, 1, 2, 3, 4});
}

TEST_CASE("events from a failure on are not written, even if they came first") {
  Rig rig;
  rig.push(1, 2, 6);
  rig.failure.record(4, "a module failed");
  rig.push(0, 0, 2);
  rig.queue.work();
  CHECK(rig.writer.positions == Positions{0, 1, 2, 3});
  CHECK(!rig.queue.failed());
}

TEST_CASE("nothing is written after a write has failed") {
  Rig rig;
  rig.writer.failsAt = 1;
  rig.push(0, 0, 1);
  rig.push(1, 1, 2);
  rig.push(2, 2, 3);
  CHECK(rig.queue.work());
  CHECK(rig.writer.positions == Positions{0});
  CHECK(rig.queue.failed());
  CHECK(rig.failure.message() == "the output failed on event 2 of run 1: the disk is full");
}

TEST_CASE("a stream that is far ahead sleeps until the queue has room") {
  Rig rig;
  std::uint64_t ticket = 1;
  for (; rig.queue.work() && ticket < 10'000; ++ticket) rig.push(ticket, ticket, ticket + 1);
  REQUIRE(ticket < 10'000);

  bool isAwake = false;
  REQUIRE(rig.queue.sleep([&] { isAwake = true; }));
  CHECK(!isAwake);
  rig.push(0, 0, 1);
  CHECK(rig.queue.work());
  CHECK(isAwake);
  CHECK(rig.writer.positions.size() == ticket);
  CHECK(!rig.queue.sleep([] {}));
}

TEST_CASE("threads that share the work leave the queue empty and the order right") {
  constexpr std::uint64_t events = 2000;
  Rig rig;
  std::atomic<std::uint64_t> nextTicket = 0;
  {
    std::vector<std::jthread> streams(4);
    for (std::jthread& stream : streams) {
      stream = std::jthread([&] {
        for (std::uint64_t ticket = nextTicket++; ticket < events; ticket = nextTicket++) {
          rig.push(ticket, ticket, ticket + 1);
          rig.queue.work();
        }
      });
    }
  }
  REQUIRE(rig.writer.positions.size() == events);
  CHECK(std::ranges::is_sorted(rig.writer.positions));
}

}  // namespace pixreco::test::writeQueue
