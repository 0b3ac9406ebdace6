/** A direct conversation (`im`), a `channel`, a private `group` or an `mpim`, and its messages. */
export class Room {
  messages = []
  ephemeral = []

  constructor(id, type) {
    Object.assign(this, { id, type })
  }

  find(ts) {
    return this.messages.find((message) => message.ts === ts)
  }
}

/** A thread, which has a `ts` once someone has begun it. */
export class Thread {
  constructor(room) {
    this.room = room
  }

  /** Another thread in the same conversation, for `user.in()`. */
  topic() {
    return new Thread(this.room)
  }

  get messages() {
    return this.room.messages.filter(({ ts, thread_ts = ts }) => thread_ts === this.ts)
  }
}
