#pragma once

namespace pixreco::command {

/// After this, SIGINT, SIGTERM or SIGHUP only makes interrupted() true, so that the job can close its outputs. Another
/// one, a second or more later, kills as usual. Writing to a closed pipe becomes an error like any other.
void stopGentlyOnSignals();
bool interrupted();

}  // namespace pixreco::command
