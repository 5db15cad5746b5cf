#include "ProgressBar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace pixreco::command {
namespace {

constexpr const char* eraseLine = "\r\x1b[K";
constexpr std::size_t width = 24;

}  // namespace

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs(eraseLine, stderr);
}

void ProgressBar::show(const detail::Progress& progress) {
  if (isatty(STDERR_FILENO) == 0) return;
  std::string line;
  if (progress.share) {
    const std::string done(static_cast<std::size_t>(*progress.share * width), '#');
    line += fmt::format("[{:.<{}}] {:3.0f}%  ", done, width, *progress.share * 100);
  }
  line += fmt::format("{} events  {:.0f} events/s{}", progress.events,
                      static_cast<double>(progress.events) / progress.seconds, progress.warmingUp ? "  (warm-up)" : "");
  // A line that wraps cannot be erased, so it is cut to the width of the terminal.
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  if (window.ws_col > 0) line = line.substr(0, window.ws_col - 1);
  std::fputs((eraseLine + line).c_str(), stderr);
  shown_ = true;
}

}  // namespace pixreco::command
