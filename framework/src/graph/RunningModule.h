#pragma once

#include <span>

#include <pixreco/framework/Source.h>

#include "Node.h"

namespace pixreco::detail {

/// Notes, while it lives, which module the calling thread is in. If the thread crashes meanwhile, the module, its
/// events and the stack are printed. The signal then goes to the handler that it had before, such as Python's or a
/// sanitizer's, or else ends the process as usual.
///
/// It must not live across a suspension of a coroutine, which may go on in another thread.
class RunningModule {
 public:
  explicit RunningModule(const Node& node, std::span<const SourceEvent> events = {})
      : RunningModule(node.label.c_str(), node.type->name, events) {}
  /// `type` may be null.
  RunningModule(const char* label, const char* type, std::span<const SourceEvent> events = {});
  RunningModule(const RunningModule&) = delete;
  RunningModule& operator=(const RunningModule&) = delete;
  ~RunningModule();

  /// Notes that the module has gone on to this event.
  void moveTo(const SourceEvent& event) { events_ = {&event, 1}; }

  /// It does not allocate, so a signal handler may call it.
  void printCrash(const char* cause) const;

 private:
  const char* label_;
  const char* type_;
  std::span<const SourceEvent> events_;
  const RunningModule* outer_;
};

}  // namespace pixreco::detail
