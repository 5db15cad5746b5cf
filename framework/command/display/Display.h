#pragma once

#include "../CommandLine.h"

namespace pixreco::command {

/// The subcommand. It runs a job whose only result is the page of the module EventDisplay.
int display(const Arguments& arguments);

}  // namespace pixreco::command
