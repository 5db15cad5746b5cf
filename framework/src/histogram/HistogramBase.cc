#include <fmt/format.h>

#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>

#include <pixreco/CUDAUtilities/Mirrored.h>
#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/framework/Histogram.h>

#include "HistogramSet.h"

namespace pixreco::detail {
namespace {

/// A histogram's cells in the memory of one GPU.
class DeviceCells {
 public:
  /// Empty cells for this histogram, on the current GPU.
  explicit DeviceCells(const HistogramData& model)
      : counts_(Memory::Device, model.counts.size() * sizeof(std::uint64_t)),
        moments_(Memory::Device, model.moments.size() * sizeof(Moments)),
        refused_(Memory::Device, sizeof(std::uint64_t)) {
    for (const Buffer* buffer : {&counts_, &moments_, &refused_}) {
      if (buffer->size() > 0) gpu::fillAsync(buffer->data(), 0, buffer->size(), stream_);
    }
    gpu::synchronize(stream_);  // Kernels of any stream may add to them from here on.
  }

  std::uint64_t* counts() const { return reinterpret_cast<std::uint64_t*>(counts_.data()); }
  Moments* moments() const { return reinterpret_cast<Moments*>(moments_.data()); }
  std::uint64_t* refused() const { return reinterpret_cast<std::uint64_t*>(refused_.data()); }

  /// Their GPU must be the current one, and no kernel may be adding to them.
  void copyTo(HistogramData& host) const {
    gpu::copyAsync(host.counts.data(), counts(), counts_.size(), stream_);
    if (host.isProfile()) gpu::copyAsync(host.moments.data(), moments(), moments_.size(), stream_);
    gpu::copyAsync(&host.refused, refused(), refused_.size(), stream_);
    gpu::synchronize(stream_);
  }

 private:
  Buffer counts_, moments_, refused_;
  gpu::Stream stream_;
};

}  // namespace

/// The cells of each stream on the host, and those of each GPU. Each set is made when it is first filled.
class HistogramBase::Storage {
 public:
  Storage(HistogramData empty, std::uint32_t streams) : earlier_(std::move(empty)), onHost_(streams) {
    for (const Axis& axis : earlier_.axes) edges_.emplace_back(axis.edges());
  }

  HistogramCells onHost(std::uint32_t stream) {
    std::optional<HistogramData>& own = onHost_[stream];
    if (!own) own = emptyLike(earlier_);
    return {axisView(0, Memory::Host), axisView(1, Memory::Host), own->counts.data(), own->moments.data(),
            &own->refused};
  }

  HistogramCells onCurrentGpu() {
    const std::scoped_lock lock(gpuMutex_);
    const DeviceCells& cells = onGpus_.try_emplace(gpu::currentDevice(), earlier_).first->second;
    return {axisView(0, Memory::Device), axisView(1, Memory::Device), cells.counts(), cells.moments(), cells.refused()};
  }

  void addEarlier(const HistogramData& data) { earlier_ += data; }

  HistogramData sum() const {
    HistogramData total = earlier_;
    for (const std::optional<HistogramData>& own : onHost_) {
      if (own) total += *own;
    }
    for (const auto& [device, cells] : onGpus_) {
      HistogramData copy = emptyLike(earlier_);
      const int callersDevice = gpu::currentDevice();
      gpu::selectDevice(device);
      cells.copyTo(copy);
      gpu::selectDevice(callersDevice);
      total += copy;
    }
    return total;
  }

 private:
  AxisView axisView(std::size_t index, Memory memory) const {
    if (index >= edges_.size()) return {};
    const Axis& axis = earlier_.axes[index];
    const double binsPerUnit = axis.isUniform() ? axis.bins() / (axis.high() - axis.low()) : 0;
    return {edges_[index].in(memory), axis.low(), axis.high(), binsPerUnit, axis.bins()};
  }

  HistogramData earlier_;  // from before a resume, and from other ranks
  std::vector<Mirrored<double>> edges_;
  std::vector<std::optional<HistogramData>> onHost_;
  std::mutex gpuMutex_;
  std::map<int, DeviceCells> onGpus_;
};

HistogramBase::HistogramBase(Declarations& declared, Description description)
    : description_(std::move(description)), booking_{&typeid(HistogramBase)} {
  // The histogram poses as a derived condition, so that it is booked when the conditions before it are known.
  booking_.derive = [this](const Conditions& known) {
    book(known);
    return std::make_shared<const bool>(true);
  };
  declared.conditions.push_back(&booking_);
  declared.perStream.emplace_back([this](std::uint32_t streams) { streams_ = streams; });
  declared.histograms.push_back(this);
}

HistogramBase::~HistogramBase() = default;

void HistogramBase::book(const Conditions& known) {
  if (binningChosen_) return;  // Bins cannot change during a job, so the first range of runs decides.
  try {
    std::vector<Axis> axes;
    for (const GivenOrDerived<Axis>& choose : description_.axes) {
      axes.push_back(choose(known));
      if (axes.back().bins() == 0) break;
    }
    // This is set only now, so that the next range decides if this one lacks a condition that an axis needs.
    binningChosen_ = true;
    if (axes.back().bins() == 0) return;
    HistogramData empty = emptyHistogram(description_.name, description_.title, axes, description_.isProfile);
    storage_ = std::make_unique<Storage>(std::move(empty), streams_);
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("cannot make the histogram '{}': {}", description_.name, error.what()));
  }
}

HistogramBase::Storage& HistogramBase::storage() const {
  if (!storage_) throw std::logic_error(fmt::format("the histogram '{}' has no bins to fill", description_.name));
  return *storage_;
}

HistogramCells HistogramBase::cellsFor(const Event& event) const { return storage().onHost(streamIndexOf(event)); }

HistogramCells HistogramBase::cellsFor(const Batch& /*batch*/) const { return storage().onCurrentGpu(); }

HistogramData HistogramBase::merged() const {
  if (!storage_) return {description_.name, description_.title};
  return storage_->sum();
}

void addEarlier(HistogramBase& histogram, const HistogramData& earlier) { histogram.storage().addEarlier(earlier); }

}  // namespace pixreco::detail

namespace pixreco {

detail::GivenOrDerived<Axis> Counters::indexAxis(detail::GivenOrDerived<std::uint32_t> size) {
  return [size = std::move(size)](const Conditions& known) {
    const std::uint32_t counters = size(known);
    return counters > 0 ? Axis(counters, 0, counters, "index") : Axis();
  };
}

}  // namespace pixreco
