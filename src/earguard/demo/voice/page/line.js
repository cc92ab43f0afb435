// The line to the demo: commands and events on a WebSocket, and sound over WebRTC.
export class Line {
  #socket = new WebSocket(`ws://${location.host}/call`);
  #opened = new Promise((resolve) => this.#socket.addEventListener("open", resolve));
  #peer = new RTCPeerConnection({ iceServers: [] });
  // It has no track until the microphone is turned on, so typing needs no permission.
  #sender = this.#peer.addTransceiver("audio", { direction: "sendrecv" }).sender;

  constructor(speaker, onEvent) {
    this.#socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (event.type === "answer") this.#peer.setRemoteDescription(event);
      else onEvent(event);
    };
    this.#socket.onclose = () => {
      this.stopMicrophone();
      this.#peer.close();
      onEvent({ type: "closed" });
    };
    this.#peer.ontrack = ({ track }) => (speaker.srcObject = new MediaStream([track]));
    this.#peer.onconnectionstatechange = () => onEvent({ type: "audio", state: this.#peer.connectionState });
    this.#peer.setLocalDescription().then(() => this.send("offer", { sdp: this.#peer.localDescription.sdp }));
  }

  async send(type, fields) {
    await this.#opened;
    this.#socket.send(JSON.stringify({ type, ...fields }));
  }

  async startMicrophone() {
    // Without echo cancellation, the receptionist would interrupt itself.
    const stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true } });
    this.#sender.track?.stop();
    await this.#sender.replaceTrack(stream.getAudioTracks()[0]);
  }

  stopMicrophone() {
    this.#sender.track?.stop();
  }
}
