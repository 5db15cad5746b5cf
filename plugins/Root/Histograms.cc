#include <TFile.h>
#include <TH1D.h>
#include <TH2D.h>
#include <TProfile.h>

#include "RootFormat.h"

namespace pixreco::root {
namespace {

void setBins(TAxis& rootAxis, const Axis& axis) {
  const auto bins = static_cast<Int_t>(axis.bins());
  if (axis.isUniform()) {
    rootAxis.Set(bins, axis.low(), axis.high());
  } else {
    rootAxis.Set(bins, axis.edges().data());
  }
  rootAxis.SetTitle(axis.title().c_str());
}

std::unique_ptr<TH1> makeProfile(const HistogramData& histogram) {
  auto profile = std::make_unique<TProfile>("", "", static_cast<Int_t>(histogram.axes[0].bins()), 0, 1);
  const std::vector<double> sums = histogram.sums();
  const std::vector<double> sumsOfSquares = histogram.sumsOfSquares();
  for (Int_t cell = 0; cell < std::ssize(histogram.counts); ++cell) {
    profile->SetBinEntries(cell, static_cast<double>(histogram.counts[cell]));
    profile->SetAt(sums[cell], cell);
    profile->GetSumw2()->SetAt(sumsOfSquares[cell], cell);
  }
  return profile;
}

std::unique_ptr<TH1> make1D(const HistogramData& histogram) {
  auto result = std::make_unique<TH1D>("", "", static_cast<Int_t>(histogram.axes[0].bins()), 0, 1);
  for (Int_t cell = 0; cell < std::ssize(histogram.counts); ++cell)
    result->SetAt(static_cast<double>(histogram.counts[cell]), cell);
  return result;
}

std::unique_ptr<TH1> make2D(const HistogramData& histogram) {
  const auto xBins = static_cast<Int_t>(histogram.axes[0].bins());
  const auto yBins = static_cast<Int_t>(histogram.axes[1].bins());
  auto result = std::make_unique<TH2D>("", "", xBins, 0, 1, yBins, 0, 1);
  const Int_t yCells = yBins + 2;
  for (Int_t cell = 0; cell < std::ssize(histogram.counts); ++cell)
    result->SetAt(static_cast<double>(histogram.counts[cell]), result->GetBin(cell / yCells, cell % yCells));
  setBins(*result->GetYaxis(), histogram.axes[1]);
  return result;
}

std::unique_ptr<TH1> makeOfItsKind(const HistogramData& histogram) {
  if (histogram.isProfile()) return makeProfile(histogram);
  if (histogram.axes.size() == 2) return make2D(histogram);
  return make1D(histogram);
}

}  // namespace

void writeHistograms(TFile& file, const std::vector<HistogramData>& histograms) {
  if (histograms.empty()) return;
  TDirectory* folder = file.mkdir("histograms");
  if (folder == nullptr) throw std::runtime_error("the histograms could not be written");
  const TDirectory::TContext withoutOwner(nullptr);  // Otherwise the current directory would own the new histograms.
  for (const HistogramData& histogram : histograms) {
    const std::unique_ptr<TH1> converted = makeOfItsKind(histogram);
    setBins(*converted->GetXaxis(), histogram.axes[0]);
    converted->SetName(histogram.name.c_str());
    converted->TNamed::SetTitle(histogram.title.c_str());  // TH1's own would cut the title at a semicolon.
    converted->ResetStats();
    converted->SetEntries(static_cast<double>(histogram.entries()));
    folder->WriteTObject(converted.get());
  }
}

}  // namespace pixreco::root
