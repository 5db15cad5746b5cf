#!/bin/bash
# A Slurm job array. From a folder that all nodes share:
#   job=$(sbatch --parsable reconstruct.slurm DATA)
#   sbatch --dependency=afterok:$job --wrap 'pixreco merge all.h5 shard*.h5'
# A task that is pre-empted goes back into the queue, and then resumes. For a GPU, add --gpus=1.
#SBATCH --job-name=pixreco
#SBATCH --array=0-3
#SBATCH --requeue
#SBATCH --open-mode=append

# This must match --array above. Slurm's own count of tasks would be 1 when a task is submitted again with --array=2.
shards=4

exec pixreco run phase1 --data "$1" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --output "shard$SLURM_ARRAY_TASK_ID.h5" --rollover 10000 --resume --threads "${SLURM_CPUS_PER_TASK:-1}"
