export const childFare = (cents) => Math.floor(cents / 2);
