// Advice for a user who has named an input as if it were found from the current folder, and not from --data.
#pragma once

#include <pixreco/framework/JobInfo.h>

namespace pixreco::detail {

/// What to add to the message that a file is missing, if the current folder has one of that name.
std::string adviceOnMisplaced(const std::filesystem::path& name);

/// Throws the exception that is being handled again. If it is about such an input, its message gets the advice.
[[noreturn]] void rethrowWithAdvice(const JobInfo& job);

}  // namespace pixreco::detail
