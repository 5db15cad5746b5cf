pixreco_framework_layer(scheduler
  SOURCES EventCounts.cc EventDispatcher.cc GpuWaiter.cc Scheduler.cc Statistics.cc StepTimer.cc Stream.cc
          StreamFailures.cc StreamSteps.cc
  ABOVE batch
  USES TBB::tbb)
