export const roomPath = (roomId: string): string => `/rooms/${roomId}`;
export const messagePath = (roomId: string, messageId: string): string =>
  `${roomPath(roomId)}/messages/${messageId}`;
export const peoplePath = (roomId: string): string => `${roomPath(roomId)}/people`;
export const agentPath = (roomId: string, agentId: string): string => `${peoplePath(roomId)}/${agentId}`;
export const pinsPath = (roomId: string): string => `${roomPath(roomId)}/pins`;
export const tasksPath = (roomId: string): string => `${roomPath(roomId)}/tasks`;
export const taskPath = (roomId: string, task: number | string): string => `${tasksPath(roomId)}/${task}`;
export const runPath = (roomId: string): string => `${roomPath(roomId)}/run`;
export const agentViewPath = (roomId: string, agentId: string): string => `${roomPath(roomId)}/as/${agentId}`;
