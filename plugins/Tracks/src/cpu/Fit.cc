// Takes a list of tuples, and fits a block of them at a time. The hits are first copied into an array for each
// quantity, so that the compiler can give each lane of a vector one tuple of the block.
#include <algorithm>

#include "../TupleFits.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Tracks/src/cpu/Fit.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::tracking::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t blockSize = 16;
using Column = std::array<float, blockSize>;

/// One hit of each tuple of a block.
struct HitColumns {
  Column x, y, z;
  Column localXx, localXy, localXz, localYx, localYy, localYz;
  Column varianceX, varianceY;

  HWY_INLINE void set(std::size_t lane, const FitHit& hit) {
    x[lane] = hit.point.x;
    y[lane] = hit.point.y;
    z[lane] = hit.z;
    localXx[lane] = hit.localX.x;
    localXy[lane] = hit.localX.y;
    localXz[lane] = hit.localX.z;
    localYx[lane] = hit.localY.x;
    localYy[lane] = hit.localY.y;
    localYz[lane] = hit.localY.z;
    varianceX[lane] = hit.varianceX;
    varianceY[lane] = hit.varianceY;
  }

  HWY_INLINE FitHit operator[](std::size_t lane) const {
    return {.point = {x[lane], y[lane]},
            .z = z[lane],
            .localX = {localXx[lane], localXy[lane], localXz[lane]},
            .localY = {localYx[lane], localYy[lane], localYz[lane]},
            .varianceX = varianceX[lane],
            .varianceY = varianceY[lane]};
  }
};

/// The fit of each tuple of a block.
struct FitColumns {
  Column pt, phi, tip, qOverPt, cotTheta, zip, chi2;
  Column circleXx, circleXy, circleXz, circleYy, circleYz, circleZz;
  Column lineXx, lineXy, lineYy;

  HWY_INLINE void set(std::size_t lane, const TrackFit& fit) {
    pt[lane] = fit.pt;
    phi[lane] = fit.phi;
    tip[lane] = fit.tip;
    qOverPt[lane] = fit.qOverPt;
    cotTheta[lane] = fit.cotTheta;
    zip[lane] = fit.zip;
    chi2[lane] = fit.chi2;
    circleXx[lane] = fit.circleCovariance.xx;
    circleXy[lane] = fit.circleCovariance.xy;
    circleXz[lane] = fit.circleCovariance.xz;
    circleYy[lane] = fit.circleCovariance.yy;
    circleYz[lane] = fit.circleCovariance.yz;
    circleZz[lane] = fit.circleCovariance.zz;
    lineXx[lane] = fit.lineCovariance.xx;
    lineXy[lane] = fit.lineCovariance.xy;
    lineYy[lane] = fit.lineCovariance.yy;
  }

  HWY_INLINE TrackFit operator[](std::size_t lane) const {
    return {.pt = pt[lane],
            .phi = phi[lane],
            .tip = tip[lane],
            .qOverPt = qOverPt[lane],
            .cotTheta = cotTheta[lane],
            .zip = zip[lane],
            .chi2 = chi2[lane],
            .circleCovariance = {circleXx[lane], circleXy[lane], circleXz[lane], circleYy[lane], circleYz[lane],
                                 circleZz[lane]},
            .lineCovariance = {lineXx[lane], lineXy[lane], lineYy[lane]}};
  }
};

template <int N>
struct alignas(64) Block {
  std::array<HitColumns, N> hits;
  FitColumns fits;
  std::array<std::uint32_t, blockSize> loose;
};

template <int N>
HWY_NOINLINE void fitBlock(Block<N>& block, const FitSettings settings, const QualityCuts cuts) {
  PIXRECO_INDEPENDENT_ITERATIONS
  for (std::size_t lane = 0; lane < blockSize; ++lane) {
    std::array<FitHit, N> hits;
    PIXRECO_UNROLL
    for (int i = 0; i < N; ++i) hits[i] = block.hits[i][lane];
    const TrackFit fit = fitBrokenLine<N>(hits, settings);
    block.fits.set(lane, fit);
    block.loose[lane] = isLoose<N>(fit, cuts) ? 1 : 0;
  }
}

template <int N>
void fitInBlocks(Temporary<std::uint32_t> listed, const TupleFitter& fitter) {
  // In a last block that is not full, the other lanes fit what was there before, and nothing reads their results.
  Block<N> block{};
  for (std::uint32_t first = 0; first < listed.rows(); first += blockSize) {
    const std::uint32_t count = std::min(blockSize, listed.rows() - first);
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      PIXRECO_UNROLL
      for (int i = 0; i < N; ++i) block.hits[i].set(lane, fitter.hitOf(listed[first + lane], i));
    }
    fitBlock(block, fitter.settings, fitter.cuts);
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      fitter.record(listed[first + lane], block.fits[lane], block.loose[lane] != 0);
    }
  }
}

}  // namespace

void fitThreeHits(Temporary<std::uint32_t> listed, const TupleFitter& fitter) { fitInBlocks<3>(listed, fitter); }
void fitFourHits(Temporary<std::uint32_t> listed, const TupleFitter& fitter) { fitInBlocks<4>(listed, fitter); }

}  // namespace pixreco::detail::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detail::tracking {

HWY_EXPORT(fitThreeHits);
HWY_EXPORT(fitFourHits);

template <int N>
void fitListed(HostWorkspace& /*work*/, Temporary<std::uint32_t> listed, const TupleFitter& fitter) {
  if constexpr (N == 3) {
    HWY_DYNAMIC_DISPATCH(fitThreeHits)(listed, fitter);
  } else {
    HWY_DYNAMIC_DISPATCH(fitFourHits)(listed, fitter);
  }
}

template void fitListed<3>(HostWorkspace&, Temporary<std::uint32_t>, const TupleFitter&);
template void fitListed<4>(HostWorkspace&, Temporary<std::uint32_t>, const TupleFitter&);

}  // namespace pixreco::detail::tracking
#endif
