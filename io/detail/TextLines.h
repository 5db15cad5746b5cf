#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <pixreco/io/InputFile.h>

namespace pixreco::detail {

/// Where a line begins.
struct TextPosition {
  std::uint64_t byte = 0;
  std::size_t line = 1;
};

/// Cuts a file, or a part of one, into lines. A line ends with LF, CR LF or CR.
class TextLines {
 public:
  static constexpr std::size_t maxLineBytes = 1 << 20;

  /// Reads from `begin` up to the byte `end`. Several TextLines may read one file at once.
  TextLines(std::shared_ptr<const InputFile> file, TextPosition begin, std::uint64_t end);

  /// Moves to the next line. Returns false at the end.
  bool next();

  /// Makes the following line a part of this one, with the line end between them. Returns false at the end.
  bool joinNext();

  /// The next call of next() gives the line that begins here.
  void seek(TextPosition position);

  /// The line without its end. The view is valid until the next move.
  std::string_view text() const { return {buffer_.data() + lineBegin_, lineEnd_ - lineBegin_}; }
  bool hasQuotationMark() const { return nextQuote_ < lineEnd_; }

  TextPosition position() const { return {bufferStart_ + lineBegin_, line_}; }
  TextPosition nextPosition() const { return {bufferStart_ + nextBegin_, nextLine_}; }

  const std::shared_ptr<const InputFile>& file() const { return file_; }
  [[noreturn]] void failAt(std::size_t line, std::string_view cause) const;

 private:
  /// Reads start small, since a reader that seeks often wants only a few lines, and they grow while it reads on.
  static constexpr std::size_t smallestRead = 4 << 10, largestRead = 256 << 10;

  bool takeLine();
  bool readMore();
  std::size_t find(char letter, std::size_t from) const;
  void findSpecialLetters();

  std::shared_ptr<const InputFile> file_;
  std::uint64_t end_;

  std::vector<char> buffer_;
  std::uint64_t bufferStart_;  // The place in the file of the buffer's first byte.
  std::size_t readBytes_ = smallestRead;

  // These are places in the buffer. The last three are the next of their letter, or the buffer's size if there is
  // none. Keeping them spares a file without CR or quotation marks a search for those in every line.
  std::size_t lineBegin_ = 0, lineEnd_ = 0, nextBegin_ = 0;
  std::size_t nextLineFeed_ = 0, nextReturn_ = 0, nextQuote_ = 0;

  std::size_t line_, nextLine_;
};

}  // namespace pixreco::detail
