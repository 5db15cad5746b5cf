#pragma once

#include <cstdio>

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::command {

/// An event's output tables, as bytes.
struct PackedEvent {
  static PackedEvent of(const Event& event, std::span<const AnyTable> tables);
  /// The rows are in `storage`, which has an entry for each table.
  std::vector<AnyTable> unpack(std::vector<detail::HostStorage>& storage) const;
  void serialize(Archive& archive) { archive(event, tables); }

  StoredEvent event;
  std::vector<std::string> tables;  // column after column
};

/// A rank's events, in a temporary file without a name, until the first rank takes them.
class Spool {
 public:
  void add(const std::string& bytes);
  /// Ends the adding.
  void rewind();
  /// Empty after the last.
  std::string take();

 private:
  [[noreturn]] static void fail();

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::uint64_t entries_ = 0;
};

}  // namespace pixreco::command
