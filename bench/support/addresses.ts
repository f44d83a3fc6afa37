// Both are loopback. The app reaches the first as a local model, and the second as it does a cloud service, for which
// it asks the system about a proxy.
export const AS_LOCAL = '127.0.0.1';
export const AS_CLOUD = '127.0.0.2';
