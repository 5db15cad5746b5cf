// Threads go ahead through stretches of the file, and each copies the words of the likely links in its stretch. The
// chain then finds nearly every word that it needs among those copies. Any other word it reads from the file, so a
// wrong guess costs only time.
#include "SkimmingReader.h"

#include <algorithm>
#include <array>

#include "EventChain.h"
#include "MappedBytes.h"
#include "ReadAhead.h"

namespace pixreco {
namespace {

/// Copies of the words at a likely link. The word before the link is the count of FEDs, if an event begins there.
struct LinkWords {
  std::uint64_t position;  // Of the first word.
  std::array<std::uint32_t, 3> words;
};

struct SkimmedStretch {
  std::uint64_t end = 0;
  std::vector<LinkWords> links;
};

class SkimmingReader : public RawReader {
 public:
  SkimmingReader(const std::filesystem::path& path, std::uint32_t threads)
      : file_(std::make_shared<const InputFile>(path)),
        chain_(file_),
        stretches_((file_->size() + stretchBytes - 1) / stretchBytes, threads,
                   [this](std::uint64_t index) { return skim(index); }) {}

  std::shared_ptr<const RawEvents> next() override {
    chain_.checkIntact();
    if (chain_.position() == file_->size()) return nullptr;
    moveToStretchOf(chain_.position());
    std::shared_ptr<RawEvents> found = chain_.follow(*this, stretch_.end);
    found->bytesOrFile = file_;
    for (RawEvents::Event& event : found->events) event.file = file_.get();
    return found;
  }

  // The chain reads the file through these two.

  std::uint32_t wordAt(std::uint64_t position) {
    constexpr std::uint64_t wordBytes = sizeof(std::uint32_t);
    moveToStretchOf(position);
    for (; nextLink_ < stretch_.links.size(); ++nextLink_) {
      const LinkWords& link = stretch_.links[nextLink_];
      if (link.position > position) break;
      const std::uint64_t distance = position - link.position;
      if (distance < sizeof link.words && distance % wordBytes == 0) return link.words[distance / wordBytes];
    }
    return file_->read<std::uint32_t>(position, 1, "a word")[0];
  }

  void eventEndsAt(std::uint64_t /*position*/) {}

 private:
  static constexpr std::uint64_t stretchBytes = 4 << 20;

  void moveToStretchOf(std::uint64_t position) {
    while (position >= stretch_.end) {
      stretch_ = stretches_.next().value();
      nextLink_ = 0;
    }
  }

  /// Runs on a thread that goes ahead.
  SkimmedStretch skim(std::uint64_t index) const {
    struct {
      std::uint32_t wordBefore;
      PossibleLink link;
    } here{};

    const std::uint64_t begin = index * stretchBytes;
    SkimmedStretch stretch{.end = std::min(begin + stretchBytes, file_->size()), .links = {}};
    const MappedBytes mapped(*file_, begin, stretch.end);
    std::uint64_t position = begin;
    while (mapped.tryRead(position, std::as_writable_bytes(std::span(&here, 1)))) {
      // Past the end of a file that has shrunk, the last page reads as zeros. Those never look like a link.
      if (here.link.isLikely()) {
        stretch.links.push_back({position, {here.wordBefore, here.link.fed, here.link.size}});
        position += here.link.bytesToNext();
      } else {
        position += sizeof(std::uint32_t);
      }
    }
    return stretch;
  }

  std::shared_ptr<const InputFile> file_;
  EventChain chain_;
  SkimmedStretch stretch_;
  std::size_t nextLink_ = 0;
  ReadAhead<SkimmedStretch> stretches_;  // It is the last member, since its threads use the others.
};

}  // namespace

std::unique_ptr<RawReader> makeSkimmingReader(const std::filesystem::path& path, std::uint32_t threads) {
  return std::make_unique<SkimmingReader>(path, threads);
}

}  // namespace pixreco
