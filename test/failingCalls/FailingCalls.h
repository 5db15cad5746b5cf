// Makes calls of the system's libraries fail. FailingCalls.cc defines those functions once more, and the dynamic
// linker prefers a program's own definitions.
#pragma once

#include <string>

namespace pixreco::test {

/// While it exists, one fopen or fclose of a file that has `part` in its name fails with an input/output error.
class FailingFileCall {
 public:
  enum class Call { Open, CloseAfterWriting };

  /// The first `sparedCalls` of those calls succeed.
  FailingFileCall(Call call, std::string part, int sparedCalls = 0);
  ~FailingFileCall();
  FailingFileCall(const FailingFileCall&) = delete;
  FailingFileCall& operator=(const FailingFileCall&) = delete;

  /// Decides on one call.
  bool strikes(Call call, const std::string& path);
  int calls() const { return calls_; }

 private:
  Call call_;
  std::string part_;
  int sparedCalls_;
  int calls_ = 0;
};

/// The next `new` on this thread throws.
void failNextAllocation();

}  // namespace pixreco::test
