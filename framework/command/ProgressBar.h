#pragma once

#include "job/Job.h"

namespace pixreco::command {

/// A line on standard error that is redrawn in place, if that is a terminal, and erased at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const detail::Progress& progress);

 private:
  bool shown_ = false;
};

}  // namespace pixreco::command
