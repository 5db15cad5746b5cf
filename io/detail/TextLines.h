#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include <pixreco/io/InputFile.h>

namespace pixreco::detail {

class TextFile;

/// Where a line begins.
struct TextPosition {
  std::uint64_t byte = 0;
  std::size_t line = 1;
};

/// Cuts a file, which may be gzipped, into lines. A line ends with LF, CR LF or CR.
class TextLines {
 public:
  static constexpr std::size_t maxLineBytes = 1 << 20;

  explicit TextLines(std::filesystem::path path);

  /// Moves to the next line. Returns false at the end.
  bool next();

  /// Makes the following line a part of this one, with the line end between them. Returns false at the end.
  bool joinNext();

  /// Some of the text after this line, for a reader that finds the line ends itself. Unless it is empty, it ends with
  /// a line feed.
  std::string_view linesAhead() const {
    if (nextBegin_ >= afterLastLineFeed_) return {};
    return {buffer_.data() + nextBegin_, afterLastLineFeed_ - nextBegin_};
  }

  /// Passes over the first of those lines, which has this many bytes with its end.
  void skipLine(std::size_t bytes) {
    nextBegin_ += bytes;
    ++nextLine_;
  }

  /// The next call of next() gives the line that begins here.
  void seek(TextPosition position);

  /// The line without its end. The view is valid until the next move.
  std::string_view text() const { return {buffer_.data() + lineBegin_, lineEnd_ - lineBegin_}; }
  bool hasQuotationMark() const { return nextQuote_ < lineEnd_; }

  TextPosition position() const { return {bufferStart_ + lineBegin_, line_}; }
  TextPosition nextPosition() const { return {bufferStart_ + nextBegin_, nextLine_}; }

  /// How much of the file has been read, as it is on the disk.
  std::uint64_t bytesRead() const;

  const std::filesystem::path& path() const;
  [[noreturn]] void failAt(std::size_t line, std::string_view cause) const;

 private:
  /// Reads start small, since a reader that seeks often wants only a few lines, and they grow while it reads on.
  static constexpr std::size_t smallestRead = 4 << 10, largestRead = 256 << 10;

  bool takeLine();
  bool readMore();
  std::size_t find(char letter, std::size_t from) const;
  void findSpecialLetters();

  std::shared_ptr<TextFile> file_;

  std::vector<char> buffer_;
  std::uint64_t bufferStart_ = 0;  // The place in the text of the buffer's first byte.
  std::size_t readBytes_ = smallestRead;

  // These are places in the buffer. The last three are the next of their letter, or the buffer's size if there is
  // none. Keeping them spares a file without CR or quotation marks a search for those in every line.
  std::size_t lineBegin_ = 0, lineEnd_ = 0, nextBegin_ = 0, afterLastLineFeed_ = 0;
  std::size_t nextLineFeed_ = 0, nextReturn_ = 0, nextQuote_ = 0;

  std::size_t line_ = 1, nextLine_ = 1;
};

}  // namespace pixreco::detail
