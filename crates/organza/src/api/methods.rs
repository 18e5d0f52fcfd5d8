//! The methods that a [`Simulation`](crate::Simulation) shares with a world of a batch.

/// Implements them for a type that has `fn host(&self) -> &World` and `fn access(&mut self) -> Access`.
macro_rules! world_methods {
    ($type:ty) => {
        const _: () = {
            use pollster::block_on;
            use $crate::api::contacts::Contact;
            use $crate::api::measure::{Support, Wrench};
            use $crate::error::Result;
            use $crate::scene::{BallId, ClothId, ColliderId, Keyframe, Scene};
            use $crate::solve::Field;
            use $crate::state::{Episode, GripperId, Mover, Snapshot, Totals};

            impl $type {
                /// What was mended in the scene's meshes, and what was moved to free cloth or a ball that started
                /// inside something. Steps add to the list: a seam that would not shut, and one line for each of the
                /// [`Self::episodes`], which is reworded as that goes on. A snapshot holds the list.
                pub fn warnings(&self) -> &[String] {
                    &self.host().warnings.messages
                }

                /// Each problem so far, with its objects, place and frames, in the order in which they were found.
                pub fn episodes(&self) -> &[Episode] {
                    self.host().warnings.episodes()
                }

                /// The time simulated so far, s.
                pub fn time(&self) -> f64 {
                    self.host().state.time
                }

                /// Its scene, with the keyframes that a program has set.
                #[doc(hidden)]
                pub fn scene(&self) -> &Scene {
                    &self.host().scene
                }

                /// A cloth's vertices in world space, m, numbered as in its mesh.
                ///
                /// # Errors
                /// If the device fails, or the cloth is from another scene.
                pub fn positions(&mut self, cloth: ClothId) -> Result<Vec<[f32; 3]>> {
                    let mut values = Vec::new();
                    block_on(self.access().read(cloth, Field::Positions, &mut values)).map(|()| values)
                }

                /// Their velocities, m/s.
                ///
                /// # Errors
                /// As for [`Self::positions`].
                pub fn velocities(&mut self, cloth: ClothId) -> Result<Vec<[f32; 3]>> {
                    let mut values = Vec::new();
                    block_on(self.access().read(cloth, Field::Velocities, &mut values)).map(|()| values)
                }

                /// For each triangle of a cloth's mesh: the change of length over length along its warp and along its
                /// weft, and its shear, which is the dot product of the two as deformed. One with no area has none.
                ///
                /// # Errors
                /// As for [`Self::positions`].
                pub fn strains(&mut self, cloth: ClothId) -> Result<Vec<[f32; 3]>> {
                    block_on(self.access().strains(cloth))
                }

                /// What a cloth stores by stretch, shear and bending, J.
                ///
                /// # Errors
                /// As for [`Self::positions`].
                pub fn elastic_energy(&mut self, cloth: ClothId) -> Result<f64> {
                    block_on(self.access().elastic_energy(cloth))
                }

                /// The centre of a ball or a walker in world space, m.
                ///
                /// # Errors
                /// If it is from another scene.
                pub fn center(&self, ball: BallId) -> Result<[f32; 3]> {
                    let world = self.host();
                    Ok(world.state.balls[world.scene.ball_index(ball)?].center.as_vec3().into())
                }

                /// The mass, energy and momentum of the cloth and the balls now.
                ///
                /// # Errors
                /// If the device fails.
                pub fn totals(&mut self) -> Result<Totals> {
                    block_on(self.access().totals())
                }

                /// The force and torque that cloth put on a collider, a pin or a gripper, as means over the last step.
                ///
                /// # Errors
                /// If the device fails, or there is no such support.
                pub fn wrench(&mut self, support: impl Into<Support>) -> Result<Wrench> {
                    block_on(self.access().wrench(support.into()))
                }

                /// The contacts of the last substep, in an order that depends only on what touches.
                ///
                /// # Errors
                /// If the device fails.
                pub fn contacts(&mut self) -> Result<Vec<Contact>> {
                    block_on(self.access().contacts())
                }

                /// Only their positions.
                ///
                /// # Errors
                /// If the device fails.
                pub fn contact_points(&mut self) -> Result<Vec<[f32; 3]>> {
                    Ok(self.contacts()?.iter().map(|contact| contact.position).collect())
                }

                /// The low and high corners of the Morton cells that hold cloth or a ball in the present cell lists, m.
                ///
                /// # Errors
                /// If the device fails.
                pub fn occupied_cells(&mut self) -> Result<Vec<[[f32; 3]; 2]>> {
                    block_on(self.access().occupied_cells())
                }

                /// Puts a cloth's vertices at new positions, m, with new velocities, m/s, or else at rest. Its rest
                /// shape stays. If it then crosses anything it is untangled as a start is, with a warning. Grippers
                /// and still pins hold their vertices at the new places; a pin that moves takes them back to its path.
                ///
                /// # Errors
                /// If the cloth is from another scene, an array has the wrong length, or a value is not finite.
                pub fn set_state(
                    &mut self,
                    cloth: ClothId,
                    positions: &[[f32; 3]],
                    velocities: Option<&[[f32; 3]]>,
                ) -> Result<()> {
                    block_on(self.access().set_state(cloth, positions, velocities))
                }

                /// Takes hold of some of a cloth's vertices where they are, as firmly as a pin does.
                ///
                /// # Errors
                /// If the list is empty, no face has one of the vertices, or one is held already.
                pub fn attach(&mut self, cloth: ClothId, vertices: &[u32]) -> Result<GripperId> {
                    block_on(self.access().attach(cloth, vertices))
                }

                /// Sends a gripper's vertices to these places in world space, m, in the order in which they were
                /// attached. They go in straight lines, arrive at the end of the next step, and stay there.
                ///
                /// # Errors
                /// If there is no such gripper, the array has the wrong length, a value is not finite, or one vertex is
                /// sent to two places.
                pub fn move_gripper(&mut self, gripper: GripperId, targets: &[[f32; 3]]) -> Result<()> {
                    self.access().move_gripper(gripper, targets)
                }

                /// Lets go of a gripper's vertices, which keep their velocities.
                ///
                /// # Errors
                /// If there is no such gripper, or the device fails.
                pub fn release(&mut self, gripper: GripperId) -> Result<()> {
                    block_on(self.access().release(gripper))
                }

                /// The grippers that hold now, those of a restored snapshot included.
                pub fn grippers(&self) -> Vec<GripperId> {
                    self.host().state.grippers.ids()
                }

                /// Leads a collider from where it is now to `key`, in place of its own keys. It then stays there.
                ///
                /// # Errors
                /// If the key's time is not later than [`Self::time`], or the collider is in a room.
                pub fn move_collider(&mut self, collider: ColliderId, key: Keyframe) -> Result<()> {
                    let mover = Mover::collider(self.host().scene.collider_index(collider)?);
                    block_on(self.access().steer(mover, key))
                }

                /// The same for one of a cloth's pins, counted from 0 in the order in which they were given.
                ///
                /// # Errors
                /// If the key's time is not later than [`Self::time`], or there is no such pin, or it follows a
                /// collider.
                pub fn move_pin(&mut self, cloth: ClothId, pin: u32, key: Keyframe) -> Result<()> {
                    let mover = Mover::pin(self.host().scene.cloth_index(cloth)?, pin);
                    block_on(self.access().steer(mover, key))
                }

                /// Takes a walker off its route, and has it walk at this velocity, m/s, from now on.
                ///
                /// # Errors
                /// If it is no walker of this scene, or the velocity is not finite.
                pub fn walk(&mut self, walker: BallId, velocity: [f64; 3]) -> Result<()> {
                    self.access().walk(walker, velocity)
                }

                /// Pulls one vertex towards a point in world space by a spring, until [`Self::let_go`] or a restore.
                /// The force is at most about six times the cloth's weight, and collisions hold.
                ///
                /// # Errors
                /// If no face of the cloth has that vertex, or the point is not finite.
                pub fn pull(&mut self, cloth: ClothId, vertex: u32, to: [f64; 3]) -> Result<()> {
                    self.access().pull(cloth, vertex, to)
                }

                /// Ends a pull.
                pub fn let_go(&mut self) {
                    self.access().world.set_drag(None);
                }

                /// The state now. Taking it changes nothing.
                ///
                /// # Errors
                /// If the device fails.
                pub fn snapshot(&mut self) -> Result<Snapshot> {
                    block_on(self.access().snapshot())
                }

                /// Goes back or on to a snapshot of the same scene. Later steps then give the same bits as they did or
                /// would have after it was taken, on the same adapter, driver and version.
                ///
                /// # Errors
                /// If the snapshot is of another scene, or the device fails.
                pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
                    self.access().restore(snapshot)
                }

                /// Takes over the time, the positions, the velocities and the grippers from a snapshot of a scene with
                /// the same cloth meshes and as many balls. Everything else may differ: this is how to change the
                /// fabric, the wind or the solver in mid-run.
                ///
                /// # Errors
                /// If the cloth meshes differ, or the device fails.
                pub fn adopt(&mut self, snapshot: &Snapshot) -> Result<()> {
                    self.access().adopt(snapshot)
                }

                /// Goes back to time 0, as if newly made from its scene.
                ///
                /// # Errors
                /// If the device fails.
                pub fn reset(&mut self) -> Result<()> {
                    let scene = self.host().scene.given().clone();
                    self.access().start(scene)
                }
            }
        };
    };
}

pub(super) use world_methods;
