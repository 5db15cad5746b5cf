pixreco_framework_layer(scheduler
  SOURCES EventDispatcher.cc GpuWaiter.cc Scheduler.cc Statistics.cc StepTimer.cc Stream.cc
  ABOVE batch
  USES TBB::tbb)
