#pragma once

#include <pixreco/framework/OutputFile.h>
#include <pixreco/framework/OutputFormat.h>

namespace pixreco::csv {

/// The files of one output, which get their names together. Until then, an earlier output in the folder stays whole.
class OutputFolder {
 public:
  OutputFolder(std::filesystem::path path, const JobInfo& job);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  OutputFile& add(const std::string& name);
  /// Drops a file that has turned out to be empty.
  void drop(const std::string& name);

  /// Gives all files their names, in the order in which they were added. The provenance must be the last.
  void commit();

 private:
  struct File {
    std::string name;
    std::unique_ptr<OutputFile> contents;
  };

  std::vector<std::filesystem::path> staleFiles() const;
  std::filesystem::path keepAside();

  std::filesystem::path path_;
  JobInfo job_;
  bool isNew_;
  std::vector<File> files_;
};

}  // namespace pixreco::csv
