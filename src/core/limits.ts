/** Every size, depth, rate, queue and deadline. `docs/limits.md` lists the same figures. */
export const limits = {
  // Games and places
  idCharacters: 64,
  titleCharacters: 80,
  descriptionCharacters: 500,
  placesPerGame: 1000,
  playersPerServer: 10_000,
  ticksPerSecond: 240,
  seatTimeoutSeconds: 86_400,
  settingsFileBytes: 1_048_576,
  clientFileBytes: 67_108_864,

  // State
  fieldsPerStruct: 4096,
  schemaDepth: 64,
  schemaTypes: 65_536,
  enumValues: 65_536,
  collectionItems: 1_000_000,
  keyCharacters: 1024,
  valueBytes: 4_194_304,
  storableDepth: 32,

  // What a client sends
  nameCharacters: 32,
  requestBytes: 16_384,
  messageBytes: 262_144,
  messagesPerSecond: 500,
  messageBurst: 2000,
  messageBytesPerSecond: 1_048_576,
  messageBytesBurst: 4_194_304,
  refusalsPerSecond: 100,
  refusalBurst: 1000,
  pingsPerSecond: 10,
  pingBurst: 100,
  openMessages: 1024,
  unsentMessages: 256,

  // What a server sends
  eventBytes: 8_388_608,
  stalledBacklogBytes: 65_536,
  unsentEventBytes: 16_777_216,
  teleportDataBytes: 16_384,
  kickCharacters: 500,

  // Routines and saves
  routinesPerServer: 10_000,
  journalEntries: 100_000,
  journalWarningEntries: 5000,
  recordedValueBytes: 1_048_576,
  swallowedCancellations: 100,
  checkpointBytes: 67_108_864,
  checkpointIntervalSeconds: 3600,
  tagsPerServer: 8,
  tagsPerPlayer: 256,
  tagCharacters: 32,
  saveSeconds: 10,
  quietSeconds: 1,
  stragglerSeconds: 5,
  crashesPerServer: 3,
  crashMemorySeconds: 3600,
  solitaryWorkers: 8,

  // Built-in components
  chatCharacters: 500,
  chatHistory: 100,
  chatPerSecond: 1,
  chatBurst: 10,

  // Deadlines
  ticketSeconds: 30,
  arrivalSeconds: 60,
  helloSeconds: 10,
  requestSeconds: 45,
  answerSeconds: 60,
  heartbeatSeconds: 5,
  missedHeartbeats: 4,
  setupSeconds: 30,
  closeSeconds: 30,
  lingerSeconds: 5,
  repeatedErrorSeconds: 10,
  catchUpTicks: 5,

  // Fleets
  workers: 256,
  serversPerFleet: 1_000_000,
  emptyTimeoutSeconds: 2_592_000,
  workerStartSeconds: 30,
  workerReplySeconds: 10,
  waitingSockets: 4096,
  handOffSeconds: 10,
  placementAttempts: 8,
} as const;
