// A sound file can't follow a conversation, so the fake device's stream gives way to one that plays on cue.
const context = new AudioContext();
const microphone = context.createMediaStreamDestination();
const askForDevice = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);

navigator.mediaDevices.getUserMedia = async (constraints) => {
  (await askForDevice(constraints)).getTracks().forEach((track) => track.stop());
  // A real microphone sends its silence too.
  const silence = new ConstantSourceNode(context, { offset: 0 });
  silence.connect(microphone);
  silence.start();
  await context.resume();
  return microphone.stream.clone();
};

window.speak = async (wav) => {
  const bytes = Uint8Array.from(atob(wav), (character) => character.charCodeAt(0));
  const clip = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(bytes.buffer) });
  clip.connect(microphone);
  clip.start();
};

// What arrives over WebRTC from now on, whether or not the page mutes it. Times are in seconds.
window.listen = () => {
  const analyser = new AnalyserNode(context, { fftSize: 4096 });
  context.createMediaStreamSource(document.querySelector("#speaker").srcObject).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  const sound = (window.sound = { began: null, lasted: 0, quietFor: 0 });
  setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    if (samples.some((sample) => Math.abs(sample) > 0.02)) {
      sound.began ??= context.currentTime;
      sound.lasted = context.currentTime - sound.began;
    }
    if (sound.began !== null) sound.quietFor = context.currentTime - sound.began - sound.lasted;
  }, 20);
};
