#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include <pixreco/io/detail/TextLines.h>

#include "TextFile.h"

namespace pixreco::detail {

TextLines::TextLines(std::filesystem::path path) : file_(std::make_shared<TextFile>(std::move(path))) {}

bool TextLines::next() {
  lineBegin_ = nextBegin_;
  lineEnd_ = nextBegin_;
  line_ = nextLine_;
  if (nextQuote_ < lineBegin_) nextQuote_ = find('"', lineBegin_);
  return takeLine();
}

bool TextLines::joinNext() { return takeLine(); }

/// Extends the current line to the first line end from nextBegin_ on.
bool TextLines::takeLine() {
  if (nextLineFeed_ < nextBegin_) nextLineFeed_ = find('\n', nextBegin_);
  if (nextReturn_ < nextBegin_) nextReturn_ = find('\r', nextBegin_);

  // The byte after the line end must be in the buffer too, since it could be the LF of a CR LF.
  std::size_t end = std::min(nextLineFeed_, nextReturn_);
  bool hasMore = true;
  while (hasMore && end + 1 >= buffer_.size() && end - nextBegin_ <= maxLineBytes) {
    hasMore = readMore();
    end = std::min(nextLineFeed_, nextReturn_);
  }
  if (end - nextBegin_ > maxLineBytes) failAt(nextLine_, fmt::format("the line is longer than {} bytes", maxLineBytes));
  if (nextBegin_ == buffer_.size()) return false;

  const bool endsWithBoth = end == nextReturn_ && end + 1 == nextLineFeed_;
  lineEnd_ = end;
  nextBegin_ = std::min(end + (endsWithBoth ? 2 : 1), buffer_.size());
  ++nextLine_;
  return true;
}

/// Drops what lies before the current line, and appends more of the file. Returns false if there is no more.
bool TextLines::readMore() {
  buffer_.erase(buffer_.begin(), buffer_.begin() + lineBegin_);
  bufferStart_ += lineBegin_;
  lineEnd_ -= lineBegin_;
  nextBegin_ -= lineBegin_;
  lineBegin_ = 0;

  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + readBytes_);
  const std::size_t added = file_->read(bufferStart_ + kept, std::span(buffer_).subspan(kept));
  buffer_.resize(kept + added);
  readBytes_ = std::min(2 * readBytes_, largestRead);
  findSpecialLetters();
  return added > 0;
}

void TextLines::seek(TextPosition position) {
  buffer_.clear();
  bufferStart_ = position.byte;
  readBytes_ = smallestRead;
  lineBegin_ = 0;
  lineEnd_ = 0;
  nextBegin_ = 0;
  line_ = position.line;
  nextLine_ = position.line;
  findSpecialLetters();
}

std::size_t TextLines::find(char letter, std::size_t from) const {
  return std::min(std::string_view(buffer_.data(), buffer_.size()).find(letter, from), buffer_.size());
}

void TextLines::findSpecialLetters() {
  nextLineFeed_ = find('\n', nextBegin_);
  nextReturn_ = find('\r', nextBegin_);
  nextQuote_ = find('"', lineBegin_);
  const std::size_t lastLineFeed = std::string_view(buffer_.data(), buffer_.size()).rfind('\n');
  afterLastLineFeed_ = lastLineFeed == std::string_view::npos ? 0 : lastLineFeed + 1;
}

std::uint64_t TextLines::bytesRead() const { return file_->bytesUpTo(nextPosition().byte); }

const std::filesystem::path& TextLines::path() const { return file_->path(); }

void TextLines::failAt(std::size_t line, std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", file_->path().string(), line, cause));
}

}  // namespace pixreco::detail
