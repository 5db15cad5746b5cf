// What ties hits, tracks and vertices to a simulation's truth. Each table has the rows of the table that it is about,
// and repeats the few columns that its usual plots need. docs/validation.md has the rules.
#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// Stands for the row of another table if there is none. The residuals and pulls beside it are then 0.
constexpr std::int32_t noLink = -1;

/// A row for each hit. A residual is the measured value minus the true one.
PIXRECO_TABLE(HitLinks,
              (std::int32_t, crossing, "", "Row of the nearest crossing in its cluster, or -1"),
              (std::int32_t, particle, "", "That crossing's particle, or -1"),
              (std::uint32_t, nParticles, "", "Particles that have a part in the hit"),
              (std::uint16_t, layer, "", "The hit's layer"),
              (float, residualX, "cm", "Residual of xLocal"),
              (float, residualY, "cm", "Residual of yLocal"));

/// A row for each track. A pull is a residual over the error that the fit gives.
PIXRECO_TABLE(TrackLinks,
              (std::int32_t, particle, "", "Row of its particle, or -1 for a fake"),
              (bool, duplicate, "", "Whether another track of that particle is better"),
              (float, purity, "", "The largest share of its hits that one particle has a part in"),
              (float, pt, "GeV", "The track's transverse momentum"),
              (float, eta, "", "The track's pseudorapidity"),
              (float, residualPhi, "rad", "Residual of phi"),
              (float, residualTip, "cm", "Residual of tip"),
              (float, residualQOverPt, "1/GeV", "Residual of qOverPt"),
              (float, residualCotTheta, "", "Residual of cotTheta"),
              (float, residualZip, "cm", "Residual of zip"),
              (float, pullPhi, "", "Pull of phi"),
              (float, pullTip, "", "Pull of tip"),
              (float, pullQOverPt, "", "Pull of qOverPt"),
              (float, pullCotTheta, "", "Pull of cotTheta"),
              (float, pullZip, "", "Pull of zip"));

/// A row for each particle.
PIXRECO_TABLE(ParticleLinks,
              (std::int32_t, track, "", "Row of its best track, or -1"),
              (std::uint16_t, nLayers, "", "Layers in which it crossed a sensor"),
              (std::uint16_t, nLayersWithHit, "", "Layers in which it has a part in a hit"),
              (float, pt, "GeV", "The particle's transverse momentum"),
              (float, eta, "", "The particle's pseudorapidity"));

/// A row for each vertex.
PIXRECO_TABLE(VertexLinks,
              (std::int32_t, collision, "", "Row of its collision, or -1 for a fake"),
              (bool, duplicate, "", "Whether another vertex has more tracks of that collision"),
              (float, purity, "", "The largest share of its tracks that one collision has made"),
              (std::uint32_t, nTracks, "", "The vertex's number of tracks"),
              (float, residualZ, "cm", "Residual of z"),
              (float, pullZ, "", "Pull of z"));

/// A row for each collision.
PIXRECO_TABLE(CollisionLinks,
              (std::int32_t, vertex, "", "Row of its best vertex, or -1"),
              (std::uint32_t, nTracks, "", "Number of its particles that have a track"));

}  // namespace pixreco
