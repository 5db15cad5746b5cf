#pragma once

namespace pixreco::detail {

/// A second base for a source whose events may be tiny, and which gives their true SourceEvent::bytes. A job then
/// puts small events together in a batch, so that they share the fixed work of one.
///
/// Any other source gets the usual batch, which on the CPU is one event. It may leave the bytes at 0 however large its
/// events are.
struct BatchedByBytes {};

}  // namespace pixreco::detail
