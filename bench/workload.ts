export interface Workload {
  rounds: number;
  seconds: number;
  warmUpSeconds: number;
  /** How long idle sockets are left alone before their memory is read. */
  settleSeconds: number;
  rooms: number;
  fanOutSockets: number;
  idleSockets: number;
  /** Saves start-ups, at the price of one measure colouring the next. */
  measuresShareServer: boolean;
}

export const LOW_LOAD_PAUSE_MS = 5;

export const FULL_WORKLOAD: Workload = {
  rounds: 3,
  // Long enough to hold two runs of Bandstand's slowest background job.
  seconds: 10,
  warmUpSeconds: 10,
  settleSeconds: 15,
  rooms: 64,
  fanOutSockets: 1000,
  idleSockets: 10_000,
  measuresShareServer: false,
};

export const QUICK_WORKLOAD: Workload = {
  rounds: 1,
  seconds: 0.2,
  warmUpSeconds: 0.05,
  settleSeconds: 0,
  rooms: 8,
  fanOutSockets: 50,
  idleSockets: 200,
  measuresShareServer: true,
};
