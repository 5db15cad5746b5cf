# What an algorithm needs to be written once for the CPU and the GPU. It works with or without the framework.
pixreco_library(Algorithm FOLDER DataFormats/algorithm
  HEADERS Atomic.h BatchRows.h DeviceWorkspace.h HostWorkspace.h Loops.h Math.h Team.h Temporary.h Warp.h
          detail/DeviceLoops.cuh
  SOURCES src/DeviceWorkspace.cc src/HostWorkspace.cc
  USES pixreco::Table)
